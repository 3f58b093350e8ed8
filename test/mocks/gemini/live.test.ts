import { GoogleGenAI, type LiveConnectConfig, type LiveServerMessage, Modality } from "@google/genai";
import { afterAll, beforeAll, expect, test } from "vitest";
import { waitUntil } from "../../support/wait-until.ts";
import { createInputDecoder, joinSamples } from "../audio/dsp.ts";
import { transcribeAudio } from "../audio/mock-stt.ts";
import { synthesizeScript } from "../audio/utterance.ts";
import { type GeminiMock, GOOGLE_KEY, startGemini } from "./server.ts";

let gemini: GeminiMock;
beforeAll(async () => {
  gemini = await startGemini();
});
afterAll(() => gemini.stop());

const createClient = () =>
  new GoogleGenAI({ apiKey: GOOGLE_KEY, httpOptions: { baseUrl: gemini.settings.GOOGLE_BASE_URL } });

async function connectClient(config: LiveConnectConfig) {
  const messages: LiveServerMessage[] = [];
  const session = await createClient().live.connect({
    model: "gemini-3.8-live",
    config: { responseModalities: [Modality.AUDIO], ...config },
    callbacks: { onmessage: (message) => messages.push(message) },
  });
  /** Returns the transcript of the next response's audio. */
  async function waitForTranscript(): Promise<string> {
    await waitUntil(() => messages.some(({ serverContent }) => serverContent?.turnComplete));
    const decodeAudio = createInputDecoder({ encoding: "pcm16", rate: 24000 });
    const parts = messages.splice(0).flatMap(({ serverContent }) => serverContent?.modelTurn?.parts ?? []);
    return transcribeAudio(
      joinSamples(parts.map(({ inlineData }) => decodeAudio(Buffer.from(inlineData!.data!, "base64")))),
    );
  }
  return { session, messages, waitForTranscript };
}

test("completes an audio and text conversation with a tool call through the Google SDK", async () => {
  gemini.registerIntent("where is my order", { calls: { name: "find_order", arguments: { id: "A7" } } });
  const { session, messages, waitForTranscript } = await connectClient({
    systemInstruction: "Help with orders.",
    speechConfig: { voiceConfig: { prebuiltVoiceConfig: { voiceName: "Kore" } } },
    realtimeInputConfig: { automaticActivityDetection: { disabled: true } },
    inputAudioTranscription: {},
    tools: [{ functionDeclarations: [{ name: "find_order", parametersJsonSchema: { type: "object" } }] }],
  });
  const audio = await synthesizeScript("good morning", { encoding: "pcm16", rate: 16000 }, "tones");
  session.sendRealtimeInput({ activityStart: {} });
  session.sendRealtimeInput({
    audio: { data: Buffer.from(audio).toString("base64"), mimeType: "audio/pcm;rate=16000" },
  });
  session.sendRealtimeInput({ activityEnd: {} });
  expect(await waitUntil(() => messages.find((message) => message.serverContent)?.serverContent)).toEqual({
    inputTranscription: { text: "good morning" },
  });
  expect(await waitForTranscript()).toBe("You said: good morning");

  session.sendClientContent({ turns: "where is my order" });
  const call = await waitUntil(() => messages.find(({ toolCall }) => toolCall)?.toolCall?.functionCalls?.[0]);
  expect(call).toMatchObject({ name: "find_order", args: { id: "A7" } });
  session.sendToolResponse({ functionResponses: { id: call.id, name: call.name, response: { state: "shipped" } } });
  expect(await waitForTranscript()).toBe('The result is {"state":"shipped"}');
  session.close();
  expect(gemini.getProtocolErrors()).toEqual([]);
});

test("returns text from generateContent through the Google SDK", async () => {
  const { text } = await createClient().models.generateContent({ model: "gemini-3.5-flash-lite", contents: "hello" });
  expect(text).toBe("You said: hello");
});
