import { randomUUID } from "node:crypto";
import type { LiveServerMessage } from "@google/genai";
import { encodeFromPcm } from "../../../worker/voice/audio/codec.ts";
import { synthesizeTones } from "../audio/tones.ts";
import { sleepUntil } from "../latency.ts";
import { buildUsageMetadata, type GeminiMockState, type Generation } from "./state.ts";

const SAMPLE_RATE = 24000;
const CHUNK_SAMPLES = SAMPLE_RATE / 5;

export type ServerMessage = Omit<LiveServerMessage, "text" | "data">;

/** Yields the messages of one response at their simulated times. The consumer interrupts it by ending the iteration. */
export async function* streamResponseMessages(
  state: GeminiMockState,
  generation: Generation,
): AsyncGenerator<ServerMessage> {
  const { latency, behavior, faults, llm } = state;
  const requestedAt = performance.now();
  const buildTurnComplete = () => ({
    serverContent: { turnComplete: true },
    usageMetadata: buildUsageMetadata(generation),
  });
  if (faults.shouldTrigger("decline")) {
    if (behavior.declines === "turn-complete") yield buildTurnComplete();
    if (behavior.declines === "waiting") yield { serverContent: { waitingForInput: true } };
    return;
  }
  const { text, calls } = await llm.generateResponse(generation.prompt);
  await sleepUntil(requestedAt + latency.sampleDelay(text ? "firstAudio" : "textResponse"));

  const startedAt = performance.now();
  const samples = text ? synthesizeTones(text, state.msPerCharacter, SAMPLE_RATE) : new Int16Array();
  const words = text?.match(/\s*\S+/g) ?? [];
  const wordsPerChunk = Math.ceil((words.length * CHUNK_SAMPLES) / samples.length);
  for (let offset = 0; offset < samples.length; offset += CHUNK_SAMPLES) {
    if (offset) await sleepUntil(latency.computeDeadline("nextAudio"));
    if (behavior.outputTranscripts === "leading" && words.length) {
      const fragment = words.splice(0, wordsPerChunk).join("");
      yield { serverContent: { outputTranscription: { text: fragment, finished: !words.length } } };
    }
    const chunk = samples.subarray(offset, offset + CHUNK_SAMPLES);
    generation.audioMsOut += (1000 * chunk.length) / SAMPLE_RATE;
    const inlineData = {
      mimeType: `audio/pcm;rate=${SAMPLE_RATE}`,
      data: Buffer.from(encodeFromPcm(chunk, "pcm16")).toString("base64"),
    };
    yield { serverContent: { modelTurn: { role: "model", parts: [{ inlineData }] } } };
  }

  const functionCalls = calls?.map(({ name, arguments: args }) => ({
    id: randomUUID(),
    name,
    args: { ...(args as object) },
  }));
  generation.textOut = calls ? JSON.stringify(calls) : "";
  yield functionCalls ? { toolCall: { functionCalls } } : { serverContent: { generationComplete: true } };
  for (const word of words) yield { serverContent: { outputTranscription: { text: word } } };
  if (calls) return;
  if (behavior.turnComplete === "after-playback") await sleepUntil(startedAt + generation.audioMsOut);
  yield buildTurnComplete();
}
