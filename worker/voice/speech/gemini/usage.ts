import type { GenerateContentResponseUsageMetadata, ModalityTokenCount, UsageMetadata } from "@google/genai";
import { estimateTokens } from "../../../primitives/estimate-tokens.ts";
import type { ModelUsage } from "../types.ts";

const AUDIO_MS_PER_TOKEN = 40;

/** Input and output totals for one connection. */
export interface UsageCounters {
  charactersIn: number;
  audioMsIn: number;
  audioMsOut: number;
}

export function toModelUsage(
  model: string,
  metadata: UsageMetadata & GenerateContentResponseUsageMetadata,
): ModelUsage {
  const audioIn = getAudioTokenCount(metadata.promptTokensDetails);
  const audioOut = getAudioTokenCount(metadata.responseTokensDetails);
  const outputTokenCount =
    (metadata.responseTokenCount ?? metadata.candidatesTokenCount ?? 0) + (metadata.thoughtsTokenCount ?? 0);
  return {
    model: `google/${model}`,
    textIn: Math.max(0, (metadata.promptTokenCount ?? 0) - audioIn),
    audioIn,
    cachedIn: metadata.cachedContentTokenCount ?? 0,
    textOut: Math.max(0, outputTokenCount - audioOut),
    audioOut,
  };
}

/** Estimates usage for a connection that closed before `turnComplete`. Google bills it but reports no usage. */
export function estimateUsage(model: string, { charactersIn, audioMsIn, audioMsOut }: UsageCounters): ModelUsage {
  return {
    model: `google/${model}`,
    textIn: estimateTokens(charactersIn),
    audioIn: Math.ceil(audioMsIn / AUDIO_MS_PER_TOKEN),
    cachedIn: 0,
    textOut: 0,
    audioOut: Math.ceil(audioMsOut / AUDIO_MS_PER_TOKEN),
  };
}

function getAudioTokenCount(details: ModalityTokenCount[] = []): number {
  return details.find(({ modality }) => modality === "AUDIO")?.tokenCount ?? 0;
}
