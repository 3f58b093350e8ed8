import { RequestBuildError } from "../../graph/request-build-error.ts";
import type { ToolResult } from "../../graph/tool.ts";
import { parseRetryAfterMs, runWithRetry } from "../../primitives/retry.ts";
import { parseResponseBody, type ToolConnection } from "./remote-call.ts";

/** Retry delays. They are short because they add to the response latency of a live call. */
const RETRY_DELAYS_MS = [100, 300];
const MAX_RETRY_AFTER_MS = 2_000;
const RETRYABLE_STATUSES = new Set([408, 429, 500, 502, 503, 504]);

class RetryableStatusError extends Error {
  readonly response: Response;

  constructor(response: Response) {
    super(`The server responded with status ${response.status}.`);
    this.response = response;
  }
}

export async function callHttpTool(
  { request, sendRequest, signal }: ToolConnection,
  idempotencyKey: string,
): Promise<ToolResult> {
  const headers = { accept: "application/json, */*", "user-agent": "Callsheet", "idempotency-key": idempotencyKey };
  const outboundRequest = { ...request, headers: { ...headers, ...request.headers } };

  async function attemptRequest(): Promise<ToolResult> {
    const response = await sendRequest(outboundRequest);
    if (RETRYABLE_STATUSES.has(response.status)) throw new RetryableStatusError(response);
    return toResult(response);
  }

  return runWithRetry(attemptRequest, {
    delaysMs: request.method === "GET" ? RETRY_DELAYS_MS : [],
    signal,
    shouldRetry: (error) => !(error instanceof RequestBuildError),
    getRetryAfterMs: (error) => (error instanceof RetryableStatusError ? parseRetryAfterMs(error.response.headers) : 0),
    maxRetryAfterMs: MAX_RETRY_AFTER_MS,
    onRetry(error) {
      if (error instanceof RetryableStatusError) error.response.body?.cancel().catch(() => {});
    },
  }).catch((error: unknown) => {
    if (error instanceof RetryableStatusError) return toResult(error.response);
    throw error;
  });
}

async function toResult(response: Response): Promise<ToolResult> {
  const { ok, status } = response;
  if (ok) return { ok, status, value: parseResponseBody(await response.text()) };
  const body = parseResponseBody(await response.text().catch(() => ""));
  // Reserializing JSON normalizes escape sequences that would prevent `redactSecrets` from matching a secret.
  const detail = typeof body === "string" ? body : JSON.stringify(body);
  return { ok, status, reason: "status", message: `The server responded with status ${status}. ${detail}`.trim() };
}
