import { Buffer } from "node:buffer";
import { timingSafeEqual } from "node:crypto";
import type { AudioFormat } from "../audio/format.ts";
import type { CarrierName } from "../carriers/carriers.ts";
import type { VoiceDocument } from "../document.ts";
import type { HistoryEntry } from "../history.ts";
import type { CallRecord, ChannelName } from "../record.ts";
import type { SpeechSettings } from "../speech/settings.ts";

/** Call configuration, set when the call starts. Contains no variable values, because it is stored unencrypted. */
export interface CallConfig extends Pick<CallRecord, "id" | "workflowId" | "ran" | "version" | "channel"> {
  format: 2;
  document: VoiceDocument;
  speech: SpeechSettings;
  startedAt: number;
  /** Timestamp that overrides the call's clock. */
  now?: number;
  from?: string;
  to?: string;
  /** Token that authorizes the call's WebSocket. */
  token: string;
  /** Lease ID of an anonymous user's call. Such a call receives only captions. */
  leaseId?: string;
  telephony?: TelephonyConfig;
  /** The initial history, from an Agent node's memory. It is sent to the models and is not in the record. */
  initialHistory?: HistoryEntry[];
  /** Identifies the `Chat` Durable Object to which the call is appended when it ends. */
  memory?: { chat: string; nodeId: string };
}

export interface TelephonyConfig {
  name: CarrierName;
  /** The origin of this deployment in the carrier's webhook and stream URLs. */
  origin: string;
  /** The carrier's call ID. Initially undefined on an outbound call. */
  callId?: string;
  /** The workflow's number that the caller dialed. Undefined on an outbound call. */
  dialedNumber?: string;
  /** The template of the message that an outbound call leaves on an answering machine. */
  voicemail?: string;
}

/** Whether `document` declares a sensitive variable. If so, the call's state is stored encrypted. */
export function hasSensitiveVariables(document: VoiceDocument): boolean {
  return document.variables?.some(({ sensitive }) => sensitive) ?? false;
}

export function isValidToken(config: CallConfig, token: string | null | undefined): boolean {
  const [expected, actual] = [Buffer.from(config.token), Buffer.from(token ?? "")];
  return expected.length === actual.length && timingSafeEqual(expected, actual);
}

/**
 * Audio format per channel. The transport converts to and from it, so the rest of the call processes a single format.
 */
export const CHANNEL_FORMATS: Record<Exclude<ChannelName, "text">, AudioFormat> = {
  phone: { encoding: "mulaw", rate: 8000 },
  web: { encoding: "pcm16", rate: 24000 },
};
