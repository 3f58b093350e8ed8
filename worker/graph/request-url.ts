import type { JsonObject } from "./json.ts";
import { RequestBuildError } from "./request-build-error.ts";
import { type OutputFormatter, renderWithFormatter } from "./template/render.ts";
import { encodeForUrl } from "./template/text-filters.ts";
import { toText } from "./value.ts";

/** Returns the origin of a URL template if its scheme, host and port are literal, with no `{{ value }}`. */
export function getStaticOrigin(template: string): URL | undefined {
  const origin = /^https?:\/\/[^/?#{\\\s]+(?=[/?#]|$)/i.exec(template.trim())?.[0];
  return origin !== undefined && URL.canParse(origin) ? new URL(origin) : undefined;
}

/** URL-encodes interpolated values, so that none can escape its path segment or query parameter. */
export function renderUrl(
  template: string,
  scope: JsonObject,
  inspect: (...output: Parameters<OutputFormatter>) => void,
): URL {
  if (!getStaticOrigin(template)) {
    throw new RequestBuildError("bad-url", "url must start with https:// and a literal host that contains no {{ }}");
  }
  const rendered = renderWithFormatter(template.trim(), scope, (value, output, isMissing) => {
    inspect(value, output, isMissing);
    return output.isUrlEncoded && typeof value === "string" ? toText(value) : encodeForUrl(value);
  });
  // URL encoding does not escape dots, and URL parsers resolve dot segments, which would allow path traversal.
  const [path = ""] = rendered.split(/[?#]/, 1);
  if (/\/(\.|%2e){1,2}(\/|$)/i.test(path))
    throw new RequestBuildError("bad-url", 'The rendered URL path contains a "." or ".." segment');
  return new URL(rendered);
}
