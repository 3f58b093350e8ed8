import { createInputDecoder, SAMPLES_PER_MS } from "../audio/dsp.ts";
import { transcribeResampledAudio } from "../audio/mock-stt.ts";
import { sleepUntil } from "../latency.ts";
import type { ContextItem, Prompt } from "../llm/types.ts";
import { generateRequestSchema, getContentText, parseMessage, parseWav, toContextItem } from "./protocol.ts";
import { buildUsageMetadata, type GeminiMockState, type Generation } from "./state.ts";

/** Handles `generateContent`. Requests with audio use the `transcript` delay, and others the `chat` delay. */
export async function generateContent(
  state: GeminiMockState,
  apiKey: string,
  model: string,
  body: string,
): Promise<object> {
  const requestedAt = performance.now();
  const { systemInstruction, contents, generationConfig } = parseMessage(generateRequestSchema, body);
  let audioMsIn = 0;
  const context = contents.flatMap(({ role, parts }) =>
    parts.map((part): ContextItem => {
      if ("text" in part) return toContextItem(role, part.text);
      const { audio, format } = parseWav(part.inlineData.data);
      const samples = createInputDecoder(format)(audio);
      audioMsIn += samples.length / SAMPLES_PER_MS;
      return { role: "user", text: transcribeResampledAudio(samples), isAudio: true };
    }),
  );
  const schema = generationConfig?.responseJsonSchema;
  const prompt: Prompt = {
    instructions: getContentText(systemInstruction),
    context,
    tools: [],
    schema: schema && unwrapAnyOf(schema),
  };
  const { text = "" } = await state.llm.generateResponse(prompt);
  const generation: Generation = { apiKey, model, prompt, audioMsIn, audioMsOut: 0, textOut: text };
  state.generations.push(generation);
  await sleepUntil(requestedAt + state.latency.sampleDelay(audioMsIn ? "transcript" : "chat"));
  const { promptTokenCount, promptTokensDetails, responseTokenCount } = buildUsageMetadata(generation);
  return {
    candidates: [{ content: { role: "model", parts: [{ text }] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount, promptTokensDetails, candidatesTokenCount: responseTokenCount },
  };
}

/** Replaces each `anyOf` with its first member, because `MockLlm` expects a nullable choice as a plain `enum`. */
function unwrapAnyOf(schema: object): object {
  return JSON.parse(JSON.stringify(schema), (_, value) => value?.anyOf?.[0] ?? value);
}
