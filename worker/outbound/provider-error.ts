import { isJsonObject, type Json } from "../graph/json.ts";
import { parseRetryAfterMs } from "../primitives/retry.ts";

/** A provider's rate or concurrency limit. It is transient, and the connection is still healthy. */
export class RateLimitError extends Error {
  /** The provider's Retry-After delay, if any. */
  readonly retryAfterMs: number | undefined;

  constructor(message: string, retryAfterMs?: number) {
    super(message);
    this.retryAfterMs = retryAfterMs;
  }
}

/** The account's credit or quota is exhausted. Providers also report this with status 429, but it is not retryable. */
export class QuotaExceededError extends Error {}

export interface ProviderFailure {
  /** The HTTP status, or undefined if no response was received. */
  status?: number;
  headers?: Headers | Record<string, string>;
  /** The provider's error code, from `parseErrorBody`. */
  code?: string;
}

const DAILY_QUOTA_DESCRIPTION =
  "the account's free daily Workers AI allowance is used up. It resets at 00:00 UTC; the Workers Paid plan has no such limit";

/**
 * Maps quota error codes to descriptions. Workers AI documents code 3036 for its daily quota, and also returns 4006.
 */
const QUOTA_DESCRIPTIONS = new Map([
  ["3036", DAILY_QUOTA_DESCRIPTION],
  ["4006", DAILY_QUOTA_DESCRIPTION],
  ["insufficient_quota", "the account has no credit left or has reached its spending limit. Check its billing"],
  ["quota_exceeded", "the account or API key has no credit left. Check its plan"],
]);

/** Returns an error if `code` means that the account's quota is exhausted. */
export function createQuotaError(source: string, code: string | undefined): QuotaExceededError | undefined {
  const description = QUOTA_DESCRIPTIONS.get(code ?? "");
  return description ? new QuotaExceededError(`${source} returned error ${code}: ${description}.`) : undefined;
}

/**
 * Creates the error for a failed provider request. Omits the provider's message, which may contain the API key or the
 * caller's transcript.
 */
export function createProviderError(source: string, { status, headers, code }: ProviderFailure): Error {
  if (!status) return new Error(`${source} could not be reached`);
  if (status < 300) return new Error(`${source} returned an invalid or incomplete response`);
  const quotaError = createQuotaError(source, code);
  if (quotaError) return quotaError;
  const message = `${source} responded with status ${status}`;
  if (status !== 429) return new Error(message);
  return new RateLimitError(`${message} (rate limit)`, parseRetryAfterMs(new Headers(headers)));
}

/** Reads the body of a failed `response` and returns the corresponding error. */
export async function readProviderError(source: string, response: Response): Promise<Error> {
  const { code } = parseErrorBody(await response.text().catch(() => ""));
  return createProviderError(source, { status: response.status, headers: response.headers, code });
}

/** Reads the error bodies of OpenAI (`error`), Workers AI (`internalCode` or `errors`) and ElevenLabs (`detail`). */
export function parseErrorBody(text: string | undefined): { code?: string; message?: string } {
  const body = parseJson(text ?? "");
  if (!isJsonObject(body)) return {};
  const nested = body.error ?? body.detail ?? (Array.isArray(body.errors) ? body.errors[0] : undefined);
  const error = nested !== undefined && isJsonObject(nested) ? nested : body;
  const code = error.internalCode ?? error.code ?? error.status;
  const message = error.description ?? error.message;
  return {
    code: typeof code === "string" || typeof code === "number" ? String(code) : undefined,
    message: typeof message === "string" ? message : undefined,
  };
}

function parseJson(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
