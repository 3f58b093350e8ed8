import { clearAttempts, countAttempts, recordAttempt } from "../../store/accounts/auth-attempts.ts";
import { ApiError } from "../errors.ts";
import type { ApiContext } from "../router.ts";
import { computeKeyedDigest } from "./operator.ts";

const WINDOW_MINUTES = 10;
const WINDOW_MS = WINDOW_MINUTES * 60_000;
const MAX_TOKEN_FAILURES = 20;
/**
 * Failed password attempt limits. The lowest applies to the IP and account pair, so failures from another IP rarely
 * cause an account lockout.
 */
const MAX_PASSWORD_FAILURES = { pair: 10, address: 50, account: 100 };
const MAX_VERIFIED_TOKENS = 1_000;

/** Digests of IP and token pairs that have authenticated. They bypass the rate limit and its D1 query. */
const verifiedTokens = new Set<string>();

function getClientIp(c: ApiContext): string {
  return c.req.header("cf-connecting-ip") ?? "";
}

function createRateLimitError(c: ApiContext, credentialType: string, limit: number): ApiError {
  c.header("retry-after", String(WINDOW_MS / 1000));
  const message = `Rate limit exceeded: ${limit} invalid ${credentialType} in ${WINDOW_MINUTES} minutes. Try again later.`;
  return new ApiError(429, "rate-limited", message);
}

/**
 * Returns `match`, the result of looking up `token`, unless the client IP is rate limited. Above the limit a valid
 * token is also rejected, so that the response does not reveal its validity. Repeats of one invalid token count once.
 */
export async function rateLimitTokenAuth<Match>(c: ApiContext, token: string, match: Match): Promise<Match> {
  const attemptId = computeKeyedDigest(c, "token", getClientIp(c), token);
  if (match && verifiedTokens.has(attemptId)) return match;
  const bucket = computeKeyedDigest(c, "tokens", getClientIp(c));
  const attemptCount = match
    ? await countAttempts(c.env.DB, bucket)
    : await recordAttempt(c.env.DB, { bucket, guess: attemptId, limit: MAX_TOKEN_FAILURES, windowMs: WINDOW_MS });
  if (attemptCount >= MAX_TOKEN_FAILURES) throw createRateLimitError(c, "tokens", MAX_TOKEN_FAILURES);
  if (verifiedTokens.size >= MAX_VERIFIED_TOKENS) verifiedTokens.clear();
  if (match) verifiedTokens.add(attemptId);
  return match;
}

/**
 * Rate limits password authentication. Records the attempt before `verifyPassword`, so concurrent attempts cannot
 * exceed the limit and a rejected one computes no hash.
 */
export async function rateLimitPasswordAuth<Result>(
  c: ApiContext,
  email: string,
  verifyPassword: () => Promise<Result>,
): Promise<Result> {
  const attemptId = crypto.randomUUID();
  const pairBucket = computeKeyedDigest(c, "pair", getClientIp(c), email);
  const buckets = [
    { bucket: pairBucket, limit: MAX_PASSWORD_FAILURES.pair },
    { bucket: computeKeyedDigest(c, "address", getClientIp(c)), limit: MAX_PASSWORD_FAILURES.address },
    { bucket: computeKeyedDigest(c, "account", email), limit: MAX_PASSWORD_FAILURES.account },
  ];
  for (const { bucket, limit } of buckets) {
    const attemptCount = await recordAttempt(c.env.DB, { bucket, guess: attemptId, limit, windowMs: WINDOW_MS });
    if (attemptCount >= limit) throw createRateLimitError(c, "passwords", limit);
  }
  const result = await verifyPassword();
  await clearAttempts(c.env.DB, { bucket: pairBucket, guess: attemptId });
  return result;
}
