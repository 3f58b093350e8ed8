import type { Env } from "../env.ts";
import { LIMITS } from "../graph/limits.ts";
import { RequestBuildError } from "../graph/request-build-error.ts";
import { getBlockedUrlReason } from "./url-guard.ts";

export interface OutboundRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string;
}

const MAX_REDIRECTS = 5;
const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);
/** Headers forwarded on a cross-origin redirect. Any other header may contain a credential. */
const CROSS_ORIGIN_HEADERS = new Set(["accept", "content-type", "idempotency-key", "user-agent"]);

/**
 * `fetch` for workflow-defined URLs. Throws a `RequestBuildError` if `getBlockedUrlReason` rejects the URL or a
 * redirect target, or if the body exceeds `LIMITS.toolResponseBytes`. Header names must be lowercase.
 */
export async function fetchWithGuard(
  env: Pick<Env, "CALLSHEET_LOCAL">,
  request: OutboundRequest,
  options: { signal?: AbortSignal; hasSecrets?: boolean } = {},
): Promise<Response> {
  let currentRequest = request;
  for (let redirectCount = 0; redirectCount <= MAX_REDIRECTS; redirectCount++) {
    const { url, ...init } = currentRequest;
    const blockedReason = getBlockedUrlReason(new URL(url), { allowLoopback: Boolean(env.CALLSHEET_LOCAL) });
    if (blockedReason) throw new RequestBuildError("blocked", blockedReason);
    const response = await fetch(url, { ...init, redirect: "manual", signal: options.signal });
    const location = response.headers.get("location");
    if (!REDIRECT_STATUSES.has(response.status) || !location) return limitResponseSize(response);
    await response.body?.cancel();
    currentRequest = buildRedirectRequest(currentRequest, response.status, location, options.hasSecrets === true);
  }
  throw new RequestBuildError("blocked", `The server redirected more than ${MAX_REDIRECTS} times.`);
}

function buildRedirectRequest(
  request: OutboundRequest,
  status: number,
  location: string,
  hasSecrets: boolean,
): OutboundRequest {
  if (!URL.canParse(location, request.url))
    throw new RequestBuildError("blocked", "The redirect's Location header is not a valid URL.");
  const url = new URL(location, request.url);
  const becomesGet = status === 303 || (status < 303 && request.method === "POST");
  const { method, body } = becomesGet ? { method: "GET", body: undefined } : request;
  if (url.origin === new URL(request.url).origin) return { method, url: url.href, headers: request.headers, body };
  if (hasSecrets && body !== undefined) {
    throw new RequestBuildError(
      "blocked",
      `Blocked a cross-origin redirect to ${url.host}: the request has a body and uses secrets.`,
    );
  }
  const headers = Object.entries(request.headers).filter(([name]) => CROSS_ORIGIN_HEADERS.has(name));
  return { method, url: url.href, headers: Object.fromEntries(headers), body };
}

function limitResponseSize(response: Response): Response {
  if (!response.body || [204, 205, 304].includes(response.status)) return response;
  let byteCount = 0;
  const limiter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      byteCount += chunk.byteLength;
      if (byteCount > LIMITS.toolResponseBytes) throw createSizeLimitError();
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(limiter), response);
}

function createSizeLimitError(): RequestBuildError {
  return new RequestBuildError(
    "too-large",
    `The tool response body is too large: it must be at most ${LIMITS.toolResponseBytes / 1024 / 1024} MB.`,
  );
}
