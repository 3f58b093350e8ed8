import type { CallEventData } from "../record.ts";

type Usage = Extract<CallEventData, { type: "usage" }>;
type Rates = [input: number, cached: number, output: number];

const NO_AUDIO: Rates = [0, 0, 0];

/** List prices in USD per million tokens. */
const PRICES = new Map<string, { text: Rates; audio: Rates }>([
  ["gpt-realtime-2.1", { text: [4, 0.4, 24], audio: [32, 0.4, 64] }],
  ["gpt-realtime-2.1-mini", { text: [0.6, 0.06, 2.4], audio: [10, 0.3, 20] }],
  ["gpt-realtime-1.5", { text: [4, 0.4, 16], audio: [32, 0.4, 64] }],
  ["gpt-6-luna", { text: [0.1, 0.01, 0.5], audio: NO_AUDIO }],
  ["google/gemini-3.8-live", { text: [0.75, 0.75, 4.5], audio: [3, 3, 12] }],
  ["google/gemini-3.5-flash-lite", { text: [0.3, 0.03, 2.5], audio: [0.3, 0.03, 0] }],
  ["workers-ai/@cf/google/gemma-4-26b-a4b-it", { text: [0.1, 0.1, 0.3], audio: NO_AUDIO }],
]);

const USD_PER_MINUTE = new Map([
  ["workers-ai/@cf/deepgram/flux", 0.0077],
  ["deepgram/flux-general-en", 0.0077],
  ["deepgram/flux-general-multi", 0.0078],
  ["workers-ai/@cf/openai/whisper-large-v3-turbo", 0.0005],
  ["deepgram/nova-3", 0.0043],
  ["openai/gpt-transcribe", 0.0045],
  ["openai/gpt-live-transcribe", 0.017],
]);

/** TTS prices in USD per 1,000 characters. Cartesia's rate is an estimate, because it bills monthly credits. */
const USD_PER_THOUSAND_CHARACTERS = new Map([
  ["workers-ai/@cf/deepgram/aura-2-en", 0.03],
  ["workers-ai/@cf/deepgram/aura-2-es", 0.03],
  ["deepgram/aura-2", 0.03],
  ["cartesia/sonic-3.5", 0.05],
  ["cartesia/sonic-3", 0.05],
  ["elevenlabs/eleven_flash_v2_5", 0.05],
]);

/**
 * Returns the cost of `usage` in USD, or undefined if the model has no known price. Assumes that cached tokens have the
 * same text-to-audio ratio as the input tokens.
 */
export function calculateCost(usage: Usage): number | undefined {
  const { model, textIn, audioIn, cachedIn, textOut, audioOut, seconds = 0, characters = 0 } = usage;
  const minuteRate = USD_PER_MINUTE.get(model);
  // A per-minute rate cannot be applied to STT usage that reports tokens but no `seconds`.
  if (minuteRate) return usage.seconds === undefined && audioIn ? undefined : (minuteRate * seconds) / 60;
  const characterRate = USD_PER_THOUSAND_CHARACTERS.get(model);
  if (characterRate) return (characterRate * characters) / 1000;
  const price = PRICES.get(model.replace(/^openai\//, ""));
  if (!price) return undefined;
  const cachedRatio = Math.min(1, cachedIn / (textIn + audioIn || 1));
  const calculateTokenCost = ([input, cached, output]: Rates, tokensIn: number, tokensOut: number): number =>
    tokensIn * (input * (1 - cachedRatio) + cached * cachedRatio) + tokensOut * output;
  return (calculateTokenCost(price.text, textIn, textOut) + calculateTokenCost(price.audio, audioIn, audioOut)) / 1e6;
}
