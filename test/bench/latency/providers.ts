import type { Settings } from "../../../worker/env.ts";
import { calculateCost } from "../../../worker/voice/analytics/cost.ts";
import type { SpeechSettings } from "../../../worker/voice/speech/settings.ts";
import { NO_TOKENS } from "../../../worker/voice/speech/types.ts";
import type { LatencySimulator } from "../../mocks/latency.ts";
import type { MockLlm } from "../../mocks/llm/mock-llm.ts";
import { calculateCostDollars, TRANSCRIPTION_DOLLARS_PER_MINUTE } from "../../mocks/openai/billing.ts";
import { VOICES } from "../../mocks/openai/protocol.ts";
import { OPENAI_KEY, startOpenAi } from "../../mocks/openai/server.ts";
import { simulateCascade } from "./cascade.ts";
import { simulateGemini } from "./gemini.ts";

export interface BilledUsage {
  tokens: number;
  cachedTokens: number;
  dollars: number;
}

/** The benchmark's interface to a mock. Each pair of system and workload has a separate account. */
export interface SimulatedProvider {
  llm: MockLlm;
  latency: Pick<LatencySimulator, "set">;
  settings(account: string): Settings;
  /**
   * Returns the default speech settings with a voice that varies by call, so that cold calls share no TTS cache
   * entries.
   */
  getSpeechSettings(callIndex: number): SpeechSettings;
  /** Returns the account's cumulative usage, including cancelled responses. */
  getUsage(account: string): BilledUsage;
  getProtocolErrors(): string[];
  stop(): Promise<void>;
}

/** The values of `--speech`. The peer always uses `openai`. */
export const PROVIDERS: Record<string, (seed: number) => Promise<SimulatedProvider>> = {
  cascade: simulateCascade,
  gemini: async (seed) => addWorkersAi(await simulateGemini(seed), seed),
  openai: async (seed) => addWorkersAi(await simulateOpenAi(seed), seed),
};

/**
 * Adds the Workers AI mock to a realtime provider's mock and sums their usage, because every deployment has Workers AI.
 */
async function addWorkersAi(provider: SimulatedProvider, seed: number): Promise<SimulatedProvider> {
  const workersAi = await simulateCascade(seed);
  workersAi.llm.handler = (prompt) => provider.llm.generateResponse(prompt);
  const mocks = [provider, workersAi];
  return {
    llm: provider.llm,
    getSpeechSettings: provider.getSpeechSettings,
    latency: {
      set(delays) {
        for (const { latency } of mocks) latency.set(delays);
      },
    },
    settings: (account) => ({ ...workersAi.settings(account), ...provider.settings(account) }),
    getUsage(account) {
      const [providerUsage, workersAiUsage] = [provider.getUsage(account), workersAi.getUsage(account)];
      return {
        ...providerUsage,
        tokens: providerUsage.tokens + workersAiUsage.tokens,
        dollars: providerUsage.dollars + workersAiUsage.dollars,
      };
    },
    getProtocolErrors: () => mocks.flatMap((mock) => mock.getProtocolErrors()),
    async stop() {
      for (const mock of mocks) await mock.stop();
    },
  };
}

function calculateSttCost(model: string, seconds: number): number {
  return calculateCost({ type: "usage", model: `openai/${model}`, ...NO_TOKENS, seconds })!;
}

async function simulateOpenAi(seed: number): Promise<SimulatedProvider> {
  const openai = await startOpenAi({ seed, speaking: "natural" });
  const buildApiKey = (account: string) => `${OPENAI_KEY}-${account}`;
  return {
    ...openai,
    settings: (account) => ({ ...openai.settings, OPENAI_API_KEY: buildApiKey(account) }),
    getSpeechSettings: (callIndex) => ({ provider: "openai", voice: VOICES[callIndex % VOICES.length] }),
    getUsage(account) {
      const bill = { tokens: 0, cachedTokens: 0, dollars: 0 };
      for (const { apiKey, model, usage } of openai.responses) {
        if (apiKey !== buildApiKey(account) || !usage) continue;
        bill.tokens += usage.total_tokens ?? 0;
        bill.cachedTokens += usage.input_token_details?.cached_tokens ?? 0;
        bill.dollars += calculateCostDollars(model, usage);
      }
      for (const { input } of openai.sessions.filter(({ apiKey }) => apiKey === buildApiKey(account))) {
        bill.dollars += (input.transcribedMs / 60_000) * TRANSCRIPTION_DOLLARS_PER_MINUTE;
      }
      for (const { apiKey, receivedMs } of openai.transcriptionSessions) {
        if (apiKey === buildApiKey(account)) bill.dollars += calculateSttCost("gpt-live-transcribe", receivedMs / 1000);
      }
      for (const { account: apiKey, model, seconds } of openai.batchTranscriptions) {
        if (apiKey === buildApiKey(account)) bill.dollars += calculateSttCost(model, seconds);
      }
      return bill;
    },
  };
}
