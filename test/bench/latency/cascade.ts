import { calculateCost } from "../../../worker/voice/analytics/cost.ts";
import { NO_TOKENS } from "../../../worker/voice/speech/types.ts";
import { startCascade } from "../../mocks/cascade/server.ts";
import { AURA_VOICES } from "../../mocks/cascade/tts.ts";
import { LATENCY_PRESETS, type LatencySetting } from "../../mocks/latency.ts";
import type { SimulatedProvider } from "./providers.ts";

/** Assumed ratio of TTS first-audio latency to a realtime model's. The presets have no TTS delay. */
const FIRST_AUDIO_RATIO = 0.4;

/**
 * Simulates the default cascade on Workers AI. The LLM's first token takes the `chat` delay. The STT emits an eager end
 * of turn after 200 ms of silence plus `speechEnd`. The first TTS audio takes 250 ms (`slow`: 325 ms).
 */
export async function simulateCascade(seed: number): Promise<SimulatedProvider> {
  const cascade = await startCascade({ seed, speaking: "natural" });
  const { WORKERS_AI_BASE_URL, WORKERS_AI_API_KEY } = cascade.settings;
  return {
    ...cascade,
    latency: {
      set(delays: LatencySetting) {
        cascade.latency.set(delays);
        const { firstAudio = 0, nextAudio = 0 } = typeof delays === "string" ? LATENCY_PRESETS[delays] : delays;
        cascade.ttsLatency.set({ firstAudio: firstAudio * FIRST_AUDIO_RATIO, nextAudio });
      },
    },
    settings: (account) => ({ WORKERS_AI_BASE_URL, WORKERS_AI_API_KEY: `${WORKERS_AI_API_KEY}-${account}` }),
    getSpeechSettings: (callIndex) => ({
      provider: "cascade",
      voice: AURA_VOICES.en![callIndex % AURA_VOICES.en!.length],
    }),
    getUsage(account) {
      const bill = { tokens: 0, cachedTokens: 0, dollars: 0 };
      const addCharge = (key: string, model: string, units: { [unit: string]: number | undefined }) => {
        if (!key.endsWith(account)) return;
        bill.tokens += (units.textIn ?? 0) + (units.textOut ?? 0);
        bill.dollars += calculateCost({ type: "usage", model: `workers-ai/${model}`, ...NO_TOKENS, ...units })!;
      };
      for (const { apiKey, model, usage } of cascade.responses) {
        if (usage) addCharge(apiKey, model, { textIn: usage.input_tokens, textOut: usage.output_tokens });
      }
      for (const flux of cascade.sessions)
        addCharge(flux.account, "@cf/deepgram/flux", { seconds: flux.receivedMs / 1000 });
      for (const { account: key, model, seconds } of cascade.batchTranscriptions) addCharge(key, model, { seconds });
      for (const synthesis of cascade.syntheses)
        addCharge(synthesis.account, "@cf/deepgram/aura-2-en", { characters: synthesis.text.length });
      return bill;
    },
  };
}
