import { Buffer } from "node:buffer";
import type { Content, LiveClientMessage } from "@google/genai";
import { createConverter } from "../../audio/converter.ts";
import { type AudioFormat, getBytesPerMs } from "../../audio/format.ts";
import type { HistoryEntry } from "../../history.ts";
import type { Utterance } from "../types.ts";

export const INPUT_FORMAT: AudioFormat = { encoding: "pcm16", rate: 16000 };
export const OUTPUT_FORMAT: AudioFormat = { encoding: "pcm16", rate: 24000 };
const CHUNK_BYTES = 1000 * getBytesPerMs(INPUT_FORMAT);

const conversionCache = new WeakMap<Utterance, { convert(chunk: Uint8Array): Uint8Array; frames: Uint8Array[] }>();

/**
 * Converts `utterance` to `INPUT_FORMAT`. Converted frames are cached, so calling this on each new frame avoids latency
 * at the end of the turn.
 */
export function convertUtteranceAudio(utterance: Utterance, format: AudioFormat): Uint8Array[] {
  const conversion = conversionCache.get(utterance) ?? { convert: createConverter(format, INPUT_FORMAT), frames: [] };
  conversionCache.set(utterance, conversion);
  for (const frame of utterance.audio.slice(conversion.frames.length))
    conversion.frames.push(conversion.convert(frame));
  return conversion.frames;
}

export function createSystemNote(text: string): Content {
  return { role: "user", parts: [{ text: `(Not the caller. ${text})` }] };
}

/**
 * Converts `history` to Gemini contents. Tool calls become text, because a replayed function call requires a signature
 * and its tool may no longer be declared.
 */
export function toContents(history: readonly HistoryEntry[]): Content[] {
  const contents = history.map((entry): Content => {
    if (entry.role !== "tool")
      return { role: entry.role === "agent" ? "model" : "user", parts: [{ text: entry.text }] };
    return createSystemNote(
      `The tool ${entry.name} was called with ${JSON.stringify(entry.args)} and returned: ${entry.result}`,
    );
  });
  return contents[0]?.role === "user" ? contents : [createSystemNote("The call has begun."), ...contents];
}

/** Builds the `realtimeInput` messages for one user turn. The final `activityEnd` triggers the reply. */
export function buildActivityMessages(frames: Uint8Array[]): LiveClientMessage[] {
  const audio = Buffer.concat(frames);
  const chunks = Array.from({ length: Math.ceil(audio.length / CHUNK_BYTES) }, (_, index) => {
    const data = audio.toString("base64", index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES);
    return { audio: { data, mimeType: `audio/pcm;rate=${INPUT_FORMAT.rate}` } };
  });
  return [{ activityStart: {} }, ...chunks, { activityEnd: {} }].map((realtimeInput) => ({ realtimeInput }));
}
