import { afterAll, expect, test } from "vitest";
import { RateLimitError } from "../../../../worker/outbound/provider-error.ts";
import { calculateCost } from "../../../../worker/voice/analytics/cost.ts";
import type { AudioFormat } from "../../../../worker/voice/audio/format.ts";
import { RealtimeTranscripts } from "../../../../worker/voice/speech/openai/transcripts.ts";
import type { ProviderConfig, SttProviderName } from "../../../../worker/voice/speech/settings.ts";
import { BatchStt } from "../../../../worker/voice/speech/stt/batch-stt.ts";
import { selectBatchSttService } from "../../../../worker/voice/speech/stt/service-selection.ts";
import type { ModelUsage } from "../../../../worker/voice/speech/types.ts";
import { synthesizeScript } from "../../../mocks/audio/utterance.ts";
import { startCascade } from "../../../mocks/cascade/server.ts";
import { startOpenAi } from "../../../mocks/openai/server.ts";

const PHONE_FORMAT: AudioFormat = { encoding: "mulaw", rate: 8000 };
const WEB_FORMAT: AudioFormat = { encoding: "pcm16", rate: 24000 };
const { signal } = new AbortController();
const [cascade, openai] = await Promise.all([startCascade(), startOpenAi()]);
const env: any = { ...cascade.settings, ...openai.settings };
const shortAudio = await synthesizeScript("ahorros", PHONE_FORMAT, "tones");
afterAll(() => Promise.all([cascade.stop(), openai.stop()]));

function createBatchStt(service: SttProviderName, format = PHONE_FORMAT) {
  const usages: ModelUsage[] = [];
  const options = { env, format, language: () => "Spanish", onUsage: (usage: ModelUsage) => usages.push(usage) };
  return { stt: new BatchStt(service, options), usages };
}

test.each([
  ["workers-ai", cascade, 0.0005],
  ["deepgram", cascade, 0.0043],
  ["openai", openai, 0.0045],
] as const)("%s transcribes 60 s with the language and keywords", async (service, mock, expectedCost) => {
  const audio = new Uint8Array(60_000 * 48);
  const lastWords = await synthesizeScript("de ahorros", WEB_FORMAT, "tones");
  audio.set(await synthesizeScript("cuenta", WEB_FORMAT, "tones"));
  audio.set(lastWords, audio.length - lastWords.length);
  const { stt, usages } = createBatchStt(service, WEB_FORMAT);
  const keywords = ["ahorros", "cuenta corriente"];
  expect(await stt.transcribe({ audio: [audio], keywords }, signal)).toBe("cuenta de ahorros");
  expect(mock.batchTranscriptions.at(-1)).toMatchObject({ language: "es", keywords, seconds: 60 });
  expect(usages.map((usage) => calculateCost({ type: "usage", ...usage }))).toEqual([expect.closeTo(expectedCost, 8)]);
  expect(mock.getProtocolErrors()).toEqual([]);
});

test("retries without rejected keywords, and omits them from subsequent requests", async () => {
  cascade.faults.inject("refuse-keyterms");
  const { stt } = createBatchStt("deepgram");
  const utterance = { audio: [shortAudio], keywords: ["ahorros"] };
  expect([await stt.transcribe(utterance, signal), await stt.transcribe(utterance, signal)]).toEqual([
    "ahorros",
    "ahorros",
  ]);
  expect(cascade.batchTranscriptions.slice(-2).map(({ keywords }) => keywords)).toEqual([[], []]);
});

test("throws RateLimitError on a 429, and reports no usage", async () => {
  cascade.faults.inject("rate-limit-batch-stt");
  const { stt, usages } = createBatchStt("workers-ai");
  await expect(stt.transcribe({ audio: [shortAudio] }, signal)).rejects.toThrow(RateLimitError);
  expect(usages).toEqual([]);
});

test.each<[Partial<ProviderConfig>, object, SttProviderName]>([
  [{}, { DEEPGRAM_API_KEY: "key" }, "workers-ai"],
  [{ synthesiser: "deepgram" }, { AI: {}, DEEPGRAM_API_KEY: "key" }, "workers-ai"],
  [{ synthesiser: "deepgram", recogniser: "none" }, { DEEPGRAM_API_KEY: "key" }, "deepgram"],
  [{ recogniser: "openai" }, { AI: {} }, "openai"],
])("a cascade with %j and %j uses %s for batch transcription", (config, settings, expected) => {
  expect(selectBatchSttService(settings as any, { provider: "cascade", ...config })).toBe(expected);
});

test("RealtimeTranscripts updates the keywords when they change, until they are rejected", () => {
  const sentKeywords: unknown[] = [];
  const transcripts = new RealtimeTranscripts(
    (event: any) => event.session && sentKeywords.push(event.session.audio.input.transcription.keywords),
    { language: () => "en", onUsage() {} },
  );
  transcripts.applyConfig();
  for (const keywords of [[], ["savings"], ["savings"], []]) void transcripts.transcribe({ audio: [], keywords });
  const error = { type: "invalid_request_error", message: "", param: "session.audio.input.transcription.keywords" };
  expect(transcripts.receive({ type: "error", event_id: "1", error })).toBe(true);
  void transcripts.transcribe({ audio: [], keywords: ["checking"] });
  expect(sentKeywords).toEqual([["savings"], [], undefined]);
});

test.each([
  [{ type: "duration", seconds: 60 }, { seconds: 60 }, 0.0045],
  [{ type: "tokens", input_tokens: 30, output_tokens: 5 }, { audioIn: 30, textOut: 5 }, undefined],
])("RealtimeTranscripts reports the usage %j", (usage, expectedUsage, expectedCost) => {
  const usages: ModelUsage[] = [];
  const transcripts = new RealtimeTranscripts(() => {}, { language: () => "en", onUsage: (item) => usages.push(item) });
  transcripts.receive({ type: "conversation.item.input_audio_transcription.completed", item_id: "a", usage } as any);
  expect(usages).toMatchObject([{ model: "openai/gpt-transcribe", ...expectedUsage }]);
  expect(calculateCost({ type: "usage", ...usages[0]! })).toBe(expectedCost);
});
