import type { Issue } from "../../../../worker/graph/issue.ts";
import { splitModel } from "../../../../worker/outbound/models/providers.ts";
import { type VoiceDocument, voiceDocumentSchema } from "../../../../worker/voice/document.ts";
import { getTextModel, type ProviderConfig } from "../../../../worker/voice/speech/settings.ts";
import { validateVoice } from "../../../../worker/voice/validator/validate.ts";
import type { ValidationContext } from "../editor-definition.ts";

export function parseClipboardDocument(clipboardData: unknown): VoiceDocument {
  return voiceDocumentSchema.parse(clipboardData);
}

/** Validates the draft. Reports no missing model while `deployment` is undefined. */
export function validateDraft(document: VoiceDocument, { speech, deployment }: ValidationContext): Issue[] {
  const defaultConfig = deployment?.defaultSpeech ? { provider: deployment.defaultSpeech } : undefined;
  const primaryConfig = speech.provider
    ? { ...speech, provider: speech.provider }
    : defaultConfig && { ...speech, ...defaultConfig };
  const explicitModel = speech.textModel || document.settings?.director?.model;
  const models = explicitModel
    ? [explicitModel]
    : filterDefined([primaryConfig, speech.fallback, defaultConfig]).map(getTextModel);
  const configuredProviders = deployment?.providers.filter(({ configured }) => configured).map(({ id }) => id);
  const hasModel =
    !configuredProviders || models.some((model) => configuredProviders.includes(splitModel(model)?.provider ?? ""));
  return validateVoice(document, { hasModel, speech: primaryConfig });
}

function filterDefined(configs: (ProviderConfig | undefined)[]): ProviderConfig[] {
  return configs.filter((config) => config !== undefined);
}
