import type { Env } from "../../../env.ts";
import { findMissingModelEnvVar, splitModel } from "../../../outbound/models/providers.ts";
import type { Classifier } from "../../director/decide-turn.ts";
import { createLlmClassifier } from "../../director/llm-classifier.ts";
import type { HistoryEntry } from "../../history.ts";
import type { SpeechFallbackAdapter } from "../../speech/fallback-adapter.ts";
import { resolvePrimaryProvider } from "../../speech/providers.ts";
import { DEFAULT_TEXT_MODELS, getTextModel } from "../../speech/settings.ts";
import type { ModelUsage } from "../../speech/types.ts";
import type { CallConfig } from "../call-config.ts";

type ModelConfig = Pick<CallConfig, "speech" | "document">;

/** Returns the LLM for a call with no audio. If none is named, it is the first default that is configured. */
export function selectReplyModel({ speech, document }: ModelConfig, env: Env): string {
  const primaryModel = getTextModel(resolvePrimaryProvider(env, speech));
  const defaults = [
    primaryModel,
    speech.fallback && getTextModel(speech.fallback),
    getTextModel(resolvePrimaryProvider(env, {})),
  ];
  const configuredModel = defaults.find((model) => model && !findMissingModelEnvVar(env, model));
  return speech.textModel || document.settings?.director?.model || configuredModel || primaryModel;
}

/**
 * Returns the Director's model. After a failover it is the fallback's LLM, unless the workflow names a model from a
 * vendor other than the one that failed.
 */
export function selectDirectorModel(env: Env, config: ModelConfig, hasFailedOver: boolean): string {
  const { speech, document } = config;
  const workflowModel = document.settings?.director?.model;
  if (!hasFailedOver || !speech.fallback) return workflowModel || selectReplyModel(config, env);
  const primary = resolvePrimaryProvider(env, speech);
  const failedModel = primary.provider === "cascade" ? getTextModel(primary) : DEFAULT_TEXT_MODELS[primary.provider];
  return workflowModel && splitModel(workflowModel)?.provider !== splitModel(failedModel)?.provider
    ? workflowModel
    : getTextModel(speech.fallback);
}

/** Returns the Director's LLM classifier over `messages`, or `undefined` if its provider is not configured. */
export function createTextClassifier(
  env: Env,
  config: ModelConfig,
  messages: HistoryEntry[],
  onUsage: (usage: ModelUsage) => void,
  speech?: SpeechFallbackAdapter,
): Classifier | undefined {
  const model = selectDirectorModel(env, config, speech?.hasFailedOver ?? false);
  if (findMissingModelEnvVar(env, model)) return;
  return createLlmClassifier(
    env,
    { model, temperature: config.document.settings?.director?.temperature },
    messages,
    onUsage,
    speech?.shedPreemptiveWork,
  );
}
