import type { Env } from "../../env.ts";
import { DAY_MS } from "../../primitives/days.ts";
import { computeBackoffMs } from "../../primitives/retry.ts";
import {
  deleteDeliveries,
  listDeliveriesBefore,
  listDueDeliveries,
  type StoredDelivery,
  updateDelivery,
} from "../../store/deliveries.ts";
import { findWebhook } from "../../store/webhooks.ts";
import { decryptValue } from "../secrets.ts";
import { getBlockedUrlReason } from "../url-guard.ts";
import { buildSignatureHeaders } from "./signature.ts";

const RETENTION_MS = 30 * DAY_MS;
const BATCH_SIZE = 100;

/**
 * Maximum concurrent deliveries. A Worker allows six pending connections, and time spent queued counts toward a
 * request's timeout.
 */
const MAX_CONCURRENCY = 5;

const TIMEOUT_MS = 10_000;

/** The nominal delay after each failed attempt. The eighth attempt is the last. */
const RETRY_DELAYS_MS = [1, 5, 30, 120, 300, 600, 1440].map((minutes) => minutes * 60_000);

type AttemptResult = { responseStatus: number | null; error: string | null; isFinal?: boolean };

function createFailedAttempt(error: string, isFinal = false): AttemptResult {
  return { responseStatus: null, error, isFinal };
}

export function getEndpointUrlError(env: Env, url: string): string | undefined {
  if (!URL.canParse(url)) return "Expected an absolute URL, such as https://example.com/hooks/callsheet";
  return getBlockedUrlReason(new URL(url), { allowLoopback: Boolean(env.CALLSHEET_LOCAL) });
}

async function postWebhook(env: Env, { webhookId, bodyKey, eventId }: StoredDelivery): Promise<AttemptResult> {
  const webhook = await findWebhook(env.DB, webhookId);
  if (!webhook?.enabled) return createFailedAttempt("The endpoint is disabled.", true);
  const urlError = getEndpointUrlError(env, webhook.url);
  if (urlError) return createFailedAttempt(urlError, true);
  const body = await (await env.BUCKET.get(bodyKey))?.text();
  if (!body) return createFailedAttempt("The event payload was deleted together with its call.", true);
  const secret = await decryptValue(env, webhook.sealedSecret, webhook.id).catch(() => undefined);
  if (!secret) return createFailedAttempt("The signing secret was encrypted with a different CALLSHEET_SECRET_KEY.");

  const headers = { "content-type": "application/json", ...buildSignatureHeaders(secret, eventId, body, Date.now()) };
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    // Treat a redirect as a failure: following it would drop the body or send it to an unconfigured host.
    const response = await fetch(webhook.url, { method: "POST", headers, body, redirect: "manual", signal });
    await response.body?.cancel();
    return {
      responseStatus: response.status,
      error: response.ok ? null : `The endpoint responded with status ${response.status}.`,
    };
  } catch {
    return createFailedAttempt(
      signal.aborted ? `The request timed out after ${TIMEOUT_MS} ms.` : "The endpoint could not be reached.",
    );
  }
}

/**
 * Makes one delivery attempt and returns the updated delivery. Writes `nextAttemptAt` with a compare-and-set before
 * sending, so a crash is retried and concurrent workers send once.
 */
export async function attemptDelivery(env: Env, delivery: StoredDelivery, now = Date.now()): Promise<StoredDelivery> {
  const delayMs = computeBackoffMs(RETRY_DELAYS_MS, delivery.attempts);
  const claimed = await updateDelivery(env.DB, delivery, {
    attempts: delivery.attempts + 1,
    status: delayMs ? "pending" : "failed",
    nextAttemptAt: delayMs ? new Date(now + delayMs).toISOString() : null,
  });
  if (!claimed) return delivery;
  const { isFinal, ...result } = await postWebhook(env, claimed);
  const status = result.error ? "failed" : "delivered";
  const terminalFields = !result.error || isFinal ? ({ status, nextAttemptAt: null } as const) : {};
  return (await updateDelivery(env.DB, claimed, { ...result, ...terminalFields })) ?? claimed;
}

export async function retryDeliveries(env: Env, now: number): Promise<void> {
  const dueDeliveries = (await listDueDeliveries(env.DB, new Date(now).toISOString(), BATCH_SIZE)).values();
  async function sendDueDeliveries(): Promise<void> {
    for (const delivery of dueDeliveries) await attemptDelivery(env, delivery, now);
  }
  await Promise.all(Array.from({ length: MAX_CONCURRENCY }, sendDueDeliveries));
}

export async function expireDeliveries(env: Env, now: number): Promise<void> {
  const expiredDeliveries = await listDeliveriesBefore(env.DB, new Date(now - RETENTION_MS).toISOString(), BATCH_SIZE);
  if (!expiredDeliveries.length) return;
  await env.BUCKET.delete([...new Set(expiredDeliveries.map(({ bodyKey }) => bodyKey))]);
  await deleteDeliveries(
    env.DB,
    expiredDeliveries.map(({ id }) => id),
  );
}
