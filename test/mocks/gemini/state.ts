import type { ModalityTokenCount, UsageMetadata } from "@google/genai";
import type { FaultInjector } from "../fault-injector.ts";
import type { LatencySimulator } from "../latency.ts";
import type { MockLlm } from "../llm/mock-llm.ts";
import type { Prompt } from "../llm/types.ts";
import { countTextTokens } from "../openai/billing.ts";

export type GeminiFault =
  /** A connection receives status 503. */
  | "refuse"
  /** The model produces no output, as configured by `AssumedBehavior.declines`. */
  | "decline"
  /** The socket is closed, or `goAway` is sent, after a response's first chunk. */
  | "drop"
  | "go-away"
  | "refuse-generate";

/** Behavior that is unverified against the real service. The mock supports each alternative. */
export interface AssumedBehavior {
  contextUpdate: "honoured" | "ignored" | "refused";
  inputTranscripts: "before-end" | "after-end";
  declines: "turn-complete" | "waiting" | "silence";
  /**
   * Timing of output transcripts. `trailing` transcripts are sent after `generationComplete` and have no end marker.
   */
  outputTranscripts: "leading" | "trailing";
  frames: "text" | "binary";
  /** Timing of `turnComplete`. `after-playback` delays it by the audio's duration. */
  turnComplete: "at-once" | "after-playback";
  /** Whether a connection may wait before it sends `setup`. */
  idleConnections: "kept" | "closed";
}

export const LENIENT_BEHAVIOR: AssumedBehavior = {
  contextUpdate: "honoured",
  inputTranscripts: "before-end",
  declines: "turn-complete",
  outputTranscripts: "leading",
  frames: "text",
  turnComplete: "at-once",
  idleConnections: "kept",
};

export const STRICT_BEHAVIOR: AssumedBehavior = {
  contextUpdate: "refused",
  inputTranscripts: "after-end",
  declines: "silence",
  outputTranscripts: "trailing",
  frames: "binary",
  turnComplete: "after-playback",
  idleConnections: "closed",
};

/** One generation from either API. All output is billed, whether or not it was played. */
export interface Generation {
  apiKey: string;
  model: string;
  prompt: Prompt;
  audioMsIn: number;
  audioMsOut: number;
  textOut: string;
}

/** State shared by all connections and requests to one mock. */
export interface GeminiMockState {
  latency: LatencySimulator;
  faults: FaultInjector<GeminiFault>;
  llm: MockLlm;
  behavior: AssumedBehavior;
  generations: Generation[];
  protocolErrors: string[];
  msPerCharacter: number;
}

const AUDIO_MS_PER_TOKEN = 40;

export function countTokens({ prompt, audioMsIn, audioMsOut, textOut }: Generation) {
  const textItems = prompt.context.flatMap((item) => ("text" in item && !("isAudio" in item) ? item.text : []));
  return {
    textIn: countTextTokens(JSON.stringify([prompt.instructions, prompt.tools, prompt.schema, textItems])),
    audioIn: Math.ceil(audioMsIn / AUDIO_MS_PER_TOKEN),
    textOut: countTextTokens(textOut),
    audioOut: Math.ceil(audioMsOut / AUDIO_MS_PER_TOKEN),
  };
}

export function buildUsageMetadata(generation: Generation): UsageMetadata {
  const { textIn, audioIn, textOut, audioOut } = countTokens(generation);
  const buildTokenDetails = (text: number, audio: number) =>
    [
      { modality: "TEXT", tokenCount: text },
      { modality: "AUDIO", tokenCount: audio },
    ] as ModalityTokenCount[];
  return {
    promptTokenCount: textIn + audioIn,
    promptTokensDetails: buildTokenDetails(textIn, audioIn),
    responseTokenCount: textOut + audioOut,
    responseTokensDetails: buildTokenDetails(textOut, audioOut),
  };
}
