import type { ObjectStub } from "../../durable/stub.ts";
import type { Env } from "../../env.ts";
import { runWithRetry } from "../../primitives/retry.ts";
import { readArchivedCall } from "../archive.ts";
import type { VoiceDocument } from "../document.ts";
import type { CallRecord } from "../record.ts";
import type { Call } from "./call-object.ts";

type CallStub = ObjectStub<Call>;

/** RPC methods that are never retried: they would duplicate a side effect, or their request can be sent only once. */
const NON_IDEMPOTENT_METHODS: PropertyKey[] = ["turn", "fetch"];

/**
 * Returns a stub that retries a request aborted by a Durable Object restart. A restart triggers carrier webhooks, and
 * the carrier drops the call if one fails. Each retry creates a new stub, because a failed stub rejects all later
 * requests.
 */
export function getCallStub(env: Env, id: string): CallStub {
  function invokeMethod(method: keyof CallStub, args: unknown[]): Promise<unknown> {
    const stub = env.CALL.getByName(id);
    return Reflect.apply(stub[method], stub, args);
  }
  return new Proxy({} as CallStub, {
    get:
      (_target, method: keyof CallStub) =>
      (...args: unknown[]) =>
        runWithRetry(() => invokeMethod(method, args), {
          delaysMs: NON_IDEMPOTENT_METHODS.includes(method) ? [] : [0],
          shouldRetry(error) {
            const { retryable, durableObjectReset } = error as { retryable?: boolean; durableObjectReset?: boolean };
            return Boolean(retryable || durableObjectReset);
          },
        }),
  });
}

/**
 * Returns the record of call `id`. Queries the Durable Object before the archive: the object serves the record until it
 * is archived, so this order avoids a race.
 */
export async function findRecord(env: Env, id: string): Promise<CallRecord | undefined> {
  return (await getCallStub(env, id).record()) ?? (await readArchivedCall(env, id))?.record;
}

export async function findDocument(env: Env, id: string): Promise<VoiceDocument | undefined> {
  return (await getCallStub(env, id).document()) ?? (await readArchivedCall(env, id))?.document;
}
