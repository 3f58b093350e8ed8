import { parse } from "yaml";
import { asNonBlankString, asObject, asObjects } from "./coerce.ts";
import type { JsonObject } from "./json.ts";
import { createNameAllocator, toIdentifier } from "./names.ts";
import { resolveReference } from "./openapi/references.ts";
import { convertOperation } from "./openapi/request.ts";
import { getStaticOrigin } from "./request-url.ts";
import type { Tool } from "./tool.ts";

const METHODS = ["get", "post", "put", "patch", "delete"];

/** Returns one HTTP tool per operation of an OpenAPI 2 or 3 document in JSON or YAML. Throws if `text` is invalid. */
export function importOpenApiTools(text: string): { tools: Tool[]; warnings: string[] } {
  const document = parseDocument(text);
  const warnings = new Set<string>();
  const allocateName = createNameAllocator();
  const tools = Object.entries(asObject(document.paths)).flatMap(([path, item]) => {
    const pathItem = resolveReference(document, item);
    return METHODS.filter((method) => pathItem[method]).map((method): Tool => {
      const definition = asObject(pathItem[method]);
      const name = allocateName(toIdentifier(asNonBlankString(definition.operationId) ?? `${method} ${path}`, "tool"));
      const url = resolveBaseUrl(document, [definition, pathItem, document]).replace(/\/$/, "") + path;
      if (!getStaticOrigin(url))
        warnings.add("The document declares no absolute server URL. Prefix each tool URL with https:// and the host.");
      const operation = { method: method.toUpperCase(), url, definition, pathItem };
      const { parameters, request } = convertOperation(document, operation, (warning) =>
        warnings.add(`${name}: ${warning}.`),
      );
      for (const [, secret] of JSON.stringify(request).matchAll(/\{\{ secrets\.(\w+)/g))
        warnings.add(`Add the secret ${secret}.`);
      const description = asNonBlankString(definition.summary, definition.description) ?? `${operation.method} ${path}`;
      return { type: "http", name, description, parameters, request };
    });
  });
  if (tools.length === 0) throw new Error('The OpenAPI document has no operations under "paths".');
  return { tools, warnings: [...warnings] };
}

function parseDocument(text: string): JsonObject {
  const source = text.trim();
  let document: JsonObject;
  try {
    document = asObject(source.startsWith("{") ? JSON.parse(source) : parse(source, { uniqueKeys: false }));
  } catch (error) {
    throw new Error(`The document is not valid JSON or YAML: ${(error as Error).message}`);
  }
  if (!document.openapi && !document.swagger)
    throw new Error('The input is not an OpenAPI document: it has no "openapi" or "swagger" field.');
  return document;
}

/** Returns the first server URL in `scopes` (innermost first), with its variables replaced by their defaults. */
function resolveBaseUrl(document: JsonObject, scopes: JsonObject[]): string {
  const [server] = scopes.flatMap((scope) => asObjects(scope.servers));
  if (!server) return (document.host ? `https://${document.host}` : "") + (asNonBlankString(document.basePath) ?? "");
  const variables = asObject(server.variables);
  return (asNonBlankString(server.url) ?? "").replace(
    /\{([^{}]+)\}/g,
    (_, name: string) => asNonBlankString(asObject(variables[name]).default) ?? name,
  );
}
