import { VOICES } from "../../mocks/gemini/protocol.ts";
import { GOOGLE_KEY, startGemini } from "../../mocks/gemini/server.ts";
import { countTokens } from "../../mocks/gemini/state.ts";
import type { SimulatedProvider } from "./providers.ts";

/** Dollars per million tokens. */
const PRICES = {
  live: { textIn: 0.75, audioIn: 3, textOut: 4.5, audioOut: 12 },
  text: { textIn: 0.3, audioIn: 0.3, textOut: 2.5, audioOut: 0 },
};

/**
 * Uses OpenAI's delays, with two assumptions: each reply's `setup` takes one round trip (190 ms), and an LLM request
 * with audio takes the `transcript` delay (600 ms, or 1,000 ms with `slow`).
 */
export async function simulateGemini(seed: number): Promise<SimulatedProvider> {
  const gemini = await startGemini({ seed, speaking: "natural" });
  const buildApiKey = (account: string) => `${GOOGLE_KEY}-${account}`;
  return {
    ...gemini,
    settings: (account) => ({ ...gemini.settings, GOOGLE_API_KEY: buildApiKey(account) }),
    getSpeechSettings: (callIndex) => ({ provider: "gemini", voice: VOICES[callIndex % VOICES.length] }),
    getUsage(account) {
      const bill = { tokens: 0, cachedTokens: 0, dollars: 0 };
      for (const generation of gemini.generations.filter(({ apiKey }) => apiKey === buildApiKey(account))) {
        const tokens = countTokens(generation);
        for (const [kind, price] of Object.entries(PRICES[generation.model.includes("live") ? "live" : "text"])) {
          bill.tokens += tokens[kind as keyof typeof tokens];
          bill.dollars += (tokens[kind as keyof typeof tokens] * price) / 1e6;
        }
      }
      return bill;
    },
  };
}
