import { asArray, asNonBlankString, asNonBlankStrings, asObject, asObjects } from "../coerce.ts";
import type { JsonObject } from "../json.ts";
import { createNameAllocator, toIdentifier } from "../names.ts";
import { escapeTemplate } from "../template/tags.ts";
import type { RequestTemplate } from "../tool.ts";
import type { Value } from "../value.ts";
import { inlineSchema, resolveReference } from "./references.ts";

export interface Operation {
  method: string;
  url: string;
  /** The OpenAPI Operation Object. `pathItem` is the Path Item Object that contains it. */
  definition: JsonObject;
  pathItem: JsonObject;
}

const FORM_MEDIA_TYPE = "application/x-www-form-urlencoded";

/** Converts an operation to a request template, with one tool argument per parameter and body field. */
export function convertOperation(
  document: JsonObject,
  { method, url, definition, pathItem }: Operation,
  warn: (message: string) => void,
): { parameters: JsonObject; request: RequestTemplate } {
  const properties: JsonObject = {};
  const required: string[] = [];
  const allocateName = createNameAllocator();
  function addArgument(name: string, schema: JsonObject, isRequired: boolean): string {
    const key = allocateName(toIdentifier(name, "value"));
    properties[key] = schema;
    if (isRequired) required.push(key);
    return `{{ args.${key} }}`;
  }

  const declaredParameters = [...asArray(pathItem.parameters), ...asArray(definition.parameters)].map((item) =>
    resolveReference(document, item),
  );
  const entriesByLocation: Record<"path" | "query" | "header" | "formData", [string, string][]> = {
    path: [],
    query: [],
    header: [],
    formData: [],
  };
  for (const parameter of new Map(declaredParameters.map((item) => [`${item.in} ${item.name}`, item])).values()) {
    const [name = "", location = ""] = [asNonBlankString(parameter.name), asNonBlankString(parameter.in)];
    if (!Object.hasOwn(entriesByLocation, location) || (location === "header" && !parameter.required)) continue;
    const { type = "string", items, description } = parameter;
    const schema = inlineSchema(document, parameter.schema ?? { type, ...(items ? { items } : {}) });
    const template = addArgument(
      name,
      { ...schema, ...(description ? { description } : {}) },
      location === "path" || parameter.required === true,
    );
    entriesByLocation[location as keyof typeof entriesByLocation].push([name, template]);
  }
  const path = new Map(entriesByLocation.path);
  const request: RequestTemplate = {
    method,
    url: url.replace(
      /\{([^{}]+)\}/g,
      (_, name: string) => path.get(name) ?? addArgument(name, { type: "string" }, true),
    ),
  };

  const content = asObject(resolveReference(document, definition.requestBody).content);
  const mediaType =
    Object.keys(content).find((type) => type.includes("json")) ??
    Object.keys(content).find((type) => type === FORM_MEDIA_TYPE);
  if (!mediaType && Object.keys(content).length > 0)
    warn("the request body was omitted because its media type is neither JSON nor URL-encoded form data");
  const bodySchema = mediaType
    ? asObject(content[mediaType]).schema
    : declaredParameters.find((item) => item.in === "body")?.schema;
  if (bodySchema) {
    const schema = inlineSchema(document, bodySchema);
    const fields = Object.entries(asObject(schema.properties)).filter(([, field]) => !asObject(field).readOnly);
    const requiredFields = asNonBlankStrings(schema.required);
    const entries = fields.map(([name, field]) => [
      name,
      addArgument(name, asObject(field), requiredFields.includes(name)),
    ]);
    request.body =
      entries.length > 0 && !schema.allOf ? Object.fromEntries(entries) : addArgument("body", schema, true);
  }
  if (entriesByLocation.formData.length > 0) request.body = Object.fromEntries(entriesByLocation.formData);
  if (mediaType === FORM_MEDIA_TYPE || entriesByLocation.formData.length > 0)
    entriesByLocation.header.push(["Content-Type", FORM_MEDIA_TYPE]);

  const { auth, query = [] } = buildAuth(document, definition.security ?? document.security);
  if (auth) request.auth = auth;
  if (entriesByLocation.query.length + query.length > 0)
    request.query = Object.fromEntries([...entriesByLocation.query, ...query]);
  if (entriesByLocation.header.length > 0) request.headers = Object.fromEntries(entriesByLocation.header);
  return { parameters: { type: "object", properties, required }, request };
}

/** Converts the first scheme in `security` to request authentication, with credentials as secret references. */
function buildAuth(
  document: JsonObject,
  security: Value,
): { auth?: RequestTemplate["auth"]; query?: [string, string][] } {
  const [schemeName] = Object.keys(asObjects(security)[0] ?? {});
  if (schemeName === undefined) return {};
  const schemes = asObject(asObject(document.components).securitySchemes ?? document.securityDefinitions);
  const scheme = resolveReference(document, schemes[schemeName]);
  const buildSecretReference = (suffix = ""): string =>
    `{{ secrets.${toIdentifier(schemeName, "KEY").toUpperCase()}${suffix} }}`;
  const name = escapeTemplate(asNonBlankString(scheme.name) ?? "");
  if (scheme.type === "apiKey" && scheme.in === "query") return { query: [[name, buildSecretReference()]] };
  if (scheme.type === "apiKey" && scheme.in === "cookie")
    return { auth: { type: "header", name: "Cookie", value: `${name}=${buildSecretReference()}` } };
  if (scheme.type === "apiKey") return { auth: { type: "header", name, value: buildSecretReference() } };
  if (asNonBlankString(scheme.scheme, scheme.type)?.toLowerCase() !== "basic")
    return { auth: { type: "bearer", token: buildSecretReference() } };
  return {
    auth: { type: "basic", username: buildSecretReference("_USER"), password: buildSecretReference("_PASSWORD") },
  };
}
