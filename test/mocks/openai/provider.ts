import type { RealtimeResponseUsage } from "openai/resources/realtime/realtime";
import type { FaultInjector } from "../fault-injector.ts";
import type { LatencySimulator } from "../latency.ts";
import type { MockLlm } from "../llm/mock-llm.ts";
import type { LlmResponse, Prompt } from "../llm/types.ts";
import type { PrefixCache } from "./billing.ts";

export type OpenAiFault =
  /** A transcription session receives status 503, or stops sending events at the next word. */
  | "refuse-transcription"
  | "stall-transcription"
  /** A `session.update` with transcription keywords is rejected. */
  | "refuse-keywords"
  /** A connection receives status 503, or no response. */
  | "refuse"
  | "hang"
  /** A response stalls after `response.created`, disconnects or sends invalid JSON after its first chunk, or fails. */
  | "hang-response"
  | "drop"
  | "malformed-event"
  | "failed-response"
  | "insufficient-quota"
  /** A response fails with `rate_limit_exceeded`; or succeeds, and reports that few tokens remain. */
  | "rate-limit-response"
  | "low-rate-limit"
  /** An audio response is `incomplete` with no output. */
  | "incomplete-response"
  /** An audio response is text, if its context has an assistant message in text. */
  | "text-only-response"
  | "failed-transcript"
  | "missing-transcript"
  /** A verbatim line is paraphrased. */
  | "reworded-line"
  | "refuse-out-of-band-audio"
  | "refuse-parallel-responses"
  | "refuse-chat"
  | "hang-chat"
  | "malformed-chat";

/** One response, of either API. Times are `performance.now()`. */
export interface LoggedResponse {
  id: string;
  apiKey: string;
  model: string;
  /** The Realtime session ID. Undefined for Chat Completions. */
  sessionId?: string;
  modality: "audio" | "text";
  isOutOfBand: boolean;
  metadata?: Record<string, string> | null;
  prompt: Prompt;
  answer?: LlmResponse;
  status: "in_progress" | "completed" | "cancelled" | "incomplete" | "failed";
  usage?: RealtimeResponseUsage;
  createdAt: number;
  firstOutputAt?: number;
  doneAt?: number;
}

/** State shared by all connections and requests to one mock. */
export interface OpenAiMockState {
  latency: LatencySimulator;
  faults: FaultInjector<OpenAiFault>;
  llm: MockLlm;
  cache: PrefixCache;
  responses: LoggedResponse[];
  msPerCharacter: number;
}
