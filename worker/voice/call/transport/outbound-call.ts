import type { Env } from "../../../env.ts";
import type { JsonObject } from "../../../graph/json.ts";
import { renderText } from "../../../graph/template/render.ts";
import { getErrorMessage } from "../../../primitives/errors.ts";
import {
  buildCallUrls,
  type CallInstruction,
  CarrierApiError,
  type CarrierWebhook,
  type OutboundCallOptions,
} from "../../carriers/carrier.ts";
import { CARRIERS } from "../../carriers/carriers.ts";
import type { TelephonyConfig } from "../call-config.ts";
import type { CallLifecycle } from "../lifecycle.ts";

/**
 * Stores the call, then sends the dial request to the carrier. Returns the carrier's error if it rejects the request.
 */
export async function dialOutboundCall(
  env: Env,
  call: CallLifecycle,
  { name, origin }: TelephonyConfig,
  options: OutboundCallOptions,
  variables: JsonObject,
): Promise<{ callId?: string; carrierError?: string }> {
  await call.startRinging(variables);
  try {
    return { callId: await CARRIERS[name].createCall(env, options, buildCallUrls(origin, name, call.config.id)) };
  } catch (error) {
    call.log.addNotice("carrier-failed", getErrorMessage(error));
    // After a timeout the carrier may still be dialing, so the call remains in the ringing state.
    if (!(error instanceof CarrierApiError)) return {};
    await call.endUnanswered("failed");
    return { carrierError: error.message };
  }
}

/** Handles the first webhook of an outbound call. */
export async function handleOutboundAnswer(
  call: CallLifecycle,
  variables: JsonObject,
  { finished, isMachine }: CarrierWebhook,
  voicemail: string | undefined,
): Promise<CallInstruction> {
  if (finished || isMachine) {
    await call.endUnanswered(isMachine ? (voicemail ? "voicemail" : "machine") : toOutcome(finished));
    return { type: "hang-up", say: isMachine && voicemail ? renderText(voicemail, variables) : undefined };
  }
  await call.start(variables);
  return { type: "stream", token: call.config.token };
}

/**
 * Maps a final carrier status to an outcome. `completed` before the answer webhook means that the callee hung up
 * immediately.
 */
export function toOutcome(finished: string | undefined): string {
  return finished && finished !== "completed" ? finished : "hang-up";
}
