import { Buffer } from "node:buffer";
import { isJsonObject, type Json } from "../../graph/json.ts";
import { encodeForUrl, escapeMarkup } from "../../graph/template/text-filters.ts";
import type { ToolResult } from "../../graph/tool.ts";

const MASK = "[secret]";
/** Minimum base64 pattern length. Shorter patterns cause false-positive redaction. */
const MIN_BASE64_LENGTH = 6;

/** Redacts `secrets` from `result`, in each encoding in which a server may echo them. */
export function redactSecrets(result: ToolResult, secrets: string[]): ToolResult {
  if (secrets.length === 0) return result;
  const patterns = [...new Set(secrets.flatMap(buildRedactionPatterns))].sort(
    (left, right) => right.length - left.length,
  );
  const redactText = (text: string): string =>
    patterns.reduce((redacted, pattern) => redacted.replaceAll(pattern, MASK), text);
  function redactValue(value: Json): Json {
    if (typeof value === "string") return redactText(value);
    if (Array.isArray(value)) return value.map(redactValue);
    if (!isJsonObject(value)) return secrets.includes(String(value)) ? MASK : value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [redactText(key), redactValue(item)]));
  }
  return result.ok
    ? { ...result, value: redactValue(result.value) }
    : { ...result, message: redactText(result.message) };
}

function buildRedactionPatterns(secret: string): string[] {
  const json = JSON.stringify(secret).slice(1, -1);
  const variants = [
    secret,
    json,
    json.replaceAll("/", "\\/"),
    escapeMarkup(secret),
    Buffer.from(secret).toString("hex"),
    secret.replace(/[^ -~]+/g, encodeForUrl),
  ].flatMap((pattern) => [pattern, pattern.toLowerCase(), pattern.toUpperCase()]);
  return [...variants, ...buildBase64Patterns(secret)].flatMap((pattern) => {
    const encoded = [encodeForUrl(pattern), new URLSearchParams({ "": pattern }).toString().slice(1)];
    return [pattern, ...encoded, ...encoded.map((text) => text.replace(/%../g, (byte) => byte.toLowerCase()))];
  });
}

/**
 * Returns the base64 redaction patterns of `secret`. Within a longer string, such as basic auth, it has three
 * encodings, by its byte offset modulo 3.
 */
function buildBase64Patterns(secret: string): string[] {
  const bytes = Buffer.from(secret);
  return (["base64", "base64url"] as const)
    .flatMap((alphabet) => [
      bytes.toString(alphabet),
      ...[0, 1, 2].map((byteOffset) =>
        Buffer.concat([Buffer.alloc(byteOffset), bytes])
          .toString(alphabet)
          .slice(Math.ceil((byteOffset * 4) / 3), Math.floor(((byteOffset + bytes.length) * 4) / 3)),
      ),
    ])
    .filter((pattern) => pattern.length >= MIN_BASE64_LENGTH);
}
