import type { Env } from "../../env.ts";
import type { JsonObject } from "../../graph/json.ts";
import { computeSha256 } from "../../primitives/crypto.ts";
import { queueDeliveries } from "../../store/deliveries.ts";
import type { EventType } from "../../store/webhook-events.ts";
import { listWebhooks } from "../../store/webhooks.ts";
import { attemptDelivery } from "./delivery.ts";

/** A webhook event. `id` is unique among events of the same `type`. `data.id` is the id of the related call or run. */
export type WebhookEvent = { id: string; type: EventType; data: { id: string } | JsonObject };

/**
 * Queues a delivery for each subscribed endpoint and makes the first attempts. Idempotent.
 * Throws only on a storage error, in which case the caller should retry.
 */
export async function emitEvent<Event extends WebhookEvent>(env: Env, { id, type, data }: Event): Promise<void> {
  const subscribers = (await listWebhooks(env.DB)).filter(({ enabled, events }) => enabled && events.includes(type));
  if (!subscribers.length) return;
  const eventId = `msg_${computeSha256(`${type} ${id}`).slice(0, 32)}`;
  // Call events are stored under the call's key prefix, so that deleting the call also deletes the payload.
  const bodyKey = `${type.startsWith("call.") ? `calls/${data.id}/` : ""}webhooks/${eventId}.json`;
  const createdAt = new Date().toISOString();
  const body = JSON.stringify({ type, timestamp: createdAt, data });
  await env.BUCKET.put(bodyKey, body, { onlyIf: { etagDoesNotMatch: "*" } });
  const fields = {
    eventId,
    type,
    bodyKey,
    status: "pending",
    attempts: 0,
    createdAt,
    nextAttemptAt: createdAt,
  } as const;
  const deliveries = await queueDeliveries(
    env.DB,
    subscribers.map((webhook) => ({ ...fields, webhookId: webhook.id })),
  );
  await Promise.all(deliveries.map((delivery) => attemptDelivery(env, delivery)));
}
