import { isJsonObject, type Json, type JsonObject } from "../../../../worker/graph/json.ts";
import { getPathRoot, splitPath } from "../../../../worker/graph/path.ts";
import { getTemplatePaths, parseTemplate } from "../../../../worker/graph/template/parse.ts";
import { getSyntaxError } from "../fields/syntax-error.ts";

const NON_STRING_TYPES = new Set(["integer", "number", "boolean", "json", "array", "object"]);

/** Returns the template paths in `value` that need sample values. Excludes `secrets`, which the server resolves. */
export function getSamplePaths(value: unknown): string[] {
  return [...new Set(collectTemplatePaths(value))].filter((path) => getPathRoot(path) !== "secrets");
}

function collectTemplatePaths(value: unknown): string[] {
  if (typeof value === "string") return getSyntaxError(value, parseTemplate) ? [] : getTemplatePaths(value);
  return typeof value === "object" && value ? Object.values(value).flatMap(collectTemplatePaths) : [];
}

/** Builds a template scope from `[path, text]` samples. Empty samples are omitted. */
export function buildSampleScope(
  samples: Iterable<[string, string]>,
  getPathType: (path: string) => string | undefined,
): JsonObject {
  let scope: Json = {};
  for (const [path, text] of samples) {
    if (text)
      scope = setAtPath(
        scope,
        splitPath(path) ?? [],
        NON_STRING_TYPES.has(getPathType(path) ?? "") ? parseJsonOrString(text) : text,
      );
  }
  return isJsonObject(scope) ? scope : {};
}

function parseJsonOrString(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function setAtPath(container: Json | undefined, [step, ...rest]: readonly (string | number)[], value: Json): Json {
  if (step === undefined) return value;
  if (typeof step === "string") {
    const fields = isJsonObject(container) ? container : {};
    return { ...fields, [step]: setAtPath(Object.hasOwn(fields, step) ? fields[step] : undefined, rest, value) };
  }
  const items = Array.isArray(container) ? [...container] : [];
  const index = Math.max(step, 0);
  items[index] = setAtPath(items[index], rest, value);
  return items;
}
