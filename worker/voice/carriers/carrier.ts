import type { Settings } from "../../env.ts";
import type { Transport, TransportHandlers } from "./transport.ts";

const REST_TIMEOUT_MS = 10_000;

/** The parsed fields of a carrier's webhook. */
export interface CarrierWebhook {
  /** The carrier-assigned call id. */
  callId: string;
  from?: string;
  to?: string;
  /** The final call status: `completed`, or a failure reason such as `busy`. Unset until the call ends. */
  finished?: string;
  /** The transfer's dial status: `completed`, or a failure reason. */
  dialed?: string;
  isMachine: boolean;
  /** The DTMF digits that the recipient of a warm transfer entered. */
  digits?: string;
}

/** The carrier's next action. Text is synthesized by the carrier's TTS. */
export type CallInstruction =
  | { type: "stream"; token: string }
  /** `leg` numbers the call's transfers, so that a duplicate webhook is not attributed to the next transfer. */
  | { type: "dial"; to: string; leg: number; isWarm: boolean; callerId?: string }
  | { type: "brief"; text: string }
  | { type: "bridge" }
  | { type: "hang-up"; say?: string };

export interface CallUrls {
  socket: string;
  /** The webhook URL that returns the next instruction. The other webhooks are subpaths of it. */
  next: string;
}

export interface OutboundCallOptions {
  to: string;
  from: string;
  /** Enables answering machine detection. On detection, leaves `message`, or hangs up if it is unset. */
  machine?: { message?: string };
}

/** Returns the call's transport handlers, or `undefined` if the stream is not authorized for this call. */
export type StreamAuthorizer = (
  start: { token?: string; callId?: string },
  transport: Transport,
) => TransportHandlers | undefined;

export interface Carrier {
  /** Returns the URL of the account's calls resource and its Authorization header. */
  getCallsApi(env: Settings): { url: string; authorization: string };
  /** Returns the name of an unset environment variable that inbound ("answer") or outbound ("place") calls require. */
  findMissingEnvVar(env: Settings, operation: "answer" | "place"): string | undefined;
  /** Parses a webhook request. Returns `undefined` unless `request` has a valid signature for `url`. */
  parseWebhook(env: Settings, url: string, request: Request): Promise<CarrierWebhook | undefined>;
  renderInstruction(instruction: CallInstruction, urls: CallUrls): string;
  acceptStream(socket: WebSocket, authorize: StreamAuthorizer): void;
  /** Starts an outbound call and returns the carrier-assigned call id. Not idempotent, so never retried. */
  createCall(env: Settings, options: OutboundCallOptions, urls: CallUrls): Promise<string | undefined>;
  /** Sends an instruction through the REST API. Defined if closing the stream does not reliably trigger a webhook. */
  updateCall?(env: Settings, callId: string, instruction: CallInstruction, urls: CallUrls): Promise<void>;
}

export function buildCallUrls(origin: string, carrier: string, id: string): CallUrls {
  return { socket: buildSocketUrl(origin, id), next: `${origin}/api/phone/${carrier}/calls/${id}` };
}

export function buildSocketUrl(origin: string, id: string): string {
  return `${origin.replace(/^http/, "ws")}/api/calls/${id}/socket`;
}

/**
 * Thrown when the carrier rejects a request, which therefore had no effect. After any other error, the outcome is
 * unknown.
 */
export class CarrierApiError extends Error {}

export async function postToCarrier<ResponseBody>(
  carrier: string,
  url: string,
  init: RequestInit,
): Promise<ResponseBody> {
  const response = await fetch(url, { ...init, method: "POST", signal: AbortSignal.timeout(REST_TIMEOUT_MS) });
  if (response.ok) return response.json();
  const message = `${carrier} responded with status ${response.status}: ${(await response.text()).slice(0, 300)}`;
  throw response.status < 500 || response.status === 503 ? new CarrierApiError(message) : new Error(message);
}
