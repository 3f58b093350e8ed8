import { isJsonObject, type Json, type JsonObject } from "./json.ts";
import { readSegment, splitPath } from "./path.ts";
import { RequestBuildError, toToolFailure } from "./request-build-error.ts";
import { renderUrl } from "./request-url.ts";
import { renderText, renderValue, renderWithFormatter } from "./template/render.ts";
import type { Output } from "./template/statement.ts";
import { encodeForUrl, escapeMarkup } from "./template/text-filters.ts";
import type { RequestTemplate, Tool, ToolFailure } from "./tool.ts";
import { isUnset, toText, type Value } from "./value.ts";

export interface RenderedRequest {
  method: string;
  url: string;
  /** The request headers, keyed by lowercase name. */
  headers: Record<string, string>;
  body?: string;
}

/** Headers that control routing and message framing. Only the runtime may set them. */
const TRANSPORT_HEADERS = new Set(["host", "content-length", "transfer-encoding", "connection", "upgrade"]);

export function isHeaderName(name: string): boolean {
  return /^[\w!#$%&'*+.^`|~-]+$/.test(name.trim());
}

export function getRequestMethod(request: RequestTemplate): string {
  return request.method?.toUpperCase() ?? (isUnset(request.body) ? "GET" : "POST");
}

/** Whether a call to `tool` is safe to retry when its outcome is unknown. */
export function isIdempotent(tool: Tool): boolean {
  return tool.type === "http" && getRequestMethod(tool.request ?? {}) === "GET";
}

/** Renders a node's `args`. Fails if an interpolated value is unset or empty and has no `default` filter. */
export function renderArgs(
  args: JsonObject | undefined,
  scope: JsonObject,
): { ok: true; args: JsonObject } | ToolFailure {
  try {
    return { ok: true, args: renderValue(args ?? {}, scope, requireValue) as JsonObject };
  } catch (error) {
    return toToolFailure(error);
  }
}

/**
 * Renders a tool's HTTP request. `scope` includes `args` and `secrets`. `parameters` is the tool's JSON Schema, used to
 * find optional arguments.
 */
export function renderRequest(
  request: RequestTemplate,
  scope: JsonObject,
  parameters?: JsonObject,
): { ok: true; request: RenderedRequest } | ToolFailure {
  try {
    const method = getRequestMethod(request);
    const url = renderUrl(request.url ?? "", scope, requireValue);
    const query = Object.entries(request.query ?? {}).flatMap(([name, template]) =>
      renderQueryEntry(name, template, scope, parameters),
    );
    url.search = [url.search.slice(1), ...query].filter(Boolean).join("&");
    const headers = renderHeaders(request, scope);
    if (isUnset(request.body) || method === "GET" || method === "HEAD") {
      return { ok: true, request: { method, url: url.href, headers } };
    }
    headers["content-type"] ??= "application/json";
    const body = renderBody(request.body, headers["content-type"].toLowerCase(), scope);
    return { ok: true, request: { method, url: url.href, headers, body } };
  } catch (error) {
    return toToolFailure(error);
  }
}

function requireValue(_value: Value, { paths, hasDefault }: Output, isMissing: boolean): void {
  if (!isMissing || hasDefault) return;
  const name = paths.length > 0 ? `{{ ${paths.join(" }} or {{ ")} }}` : "A value";
  throw new RequestBuildError("missing-value", `${name} is unset or empty, so the request was not sent`);
}

/** Renders one query entry. An array value produces one query parameter per item. */
function renderQueryEntry(
  name: string,
  template: Json,
  scope: JsonObject,
  parameters: JsonObject | undefined,
): string[] {
  let isOmitted = false;
  const value = renderValue(template, scope, (result, output, isMissing) => {
    const isOptional = output.paths.some((path) => isOmittedArgument(path, scope, parameters));
    if (isMissing && !output.hasDefault && isOptional) isOmitted = true;
    else requireValue(result, output, isMissing);
  });
  return isOmitted ? [] : encodeFormEntries(name, value);
}

function isOmittedArgument(path: string, scope: JsonObject, parameters: JsonObject | undefined): boolean {
  const [root, name] = splitPath(path) ?? [];
  if (root !== "args" || name === undefined || !isUnset(readSegment(scope.args, name))) return false;
  const isRequired = Array.isArray(parameters?.required) && parameters.required.includes(name);
  return !isRequired && readSegment(parameters?.properties, name) !== undefined;
}

function encodeFormEntries(name: string, value: Value): string[] {
  return (Array.isArray(value) ? value : [value]).map((item) => `${encodeForUrl(name)}=${encodeForUrl(item)}`);
}

function renderHeaders({ headers, auth }: RequestTemplate, scope: JsonObject): Record<string, string> {
  const entries = Object.entries(headers ?? {}).map(([name, value]) => [name, renderText(String(value), scope)]);
  if (auth?.type === "header") entries.push([auth.name, renderText(auth.value, scope)]);
  if (auth?.type === "bearer") entries.push(["authorization", `Bearer ${renderText(auth.token, scope)}`]);
  if (auth?.type === "basic") {
    const credentials = `${renderText(auth.username, scope)}:${renderText(auth.password, scope)}`;
    entries.push(["authorization", `Basic ${toBase64(credentials)}`]);
  }
  return Object.fromEntries(
    entries
      .map(([name = "", value = ""]) => {
        if (!isHeaderName(name)) throw new RequestBuildError("bad-request", `Invalid header name "${name}"`);
        // Percent-encode line breaks and all other characters outside printable ASCII.
        return [name.trim().toLowerCase(), value.trim().replace(/[^ -~]+/g, encodeForUrl)] as const;
      })
      .filter(([name]) => !TRANSPORT_HEADERS.has(name)),
  );
}

function toBase64(text: string): string {
  return btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(""));
}

/** Serializes `body` as JSON unless `contentType` is a form, XML or plain text. Escapes values for that format. */
function renderBody(body: Json, contentType: string, scope: JsonObject): string {
  const isForm = contentType.includes("x-www-form-urlencoded");
  if (typeof body === "string" && !contentType.includes("json")) {
    const escapeValue = isForm ? encodeForUrl : /xml|html/.test(contentType) ? escapeMarkup : String;
    return renderWithFormatter(body, scope, (value) => escapeValue(toText(value)));
  }
  const value = renderValue(body, scope) ?? null;
  if (!isForm || !isJsonObject(value)) return JSON.stringify(value);
  return Object.entries(value)
    .flatMap(([name, item]) => encodeFormEntries(name, item))
    .join("&");
}
