import type { Env } from "../../env.ts";
import {
  findMissingModelEnvVar,
  findMissingProviderEnvVar,
  MODEL_PROVIDERS,
  type ModelProvider,
  splitModel,
} from "../../outbound/models/providers.ts";
import { findMissingServiceEnvVar } from "../speech/cascade/services.ts";
import { createProvider } from "../speech/providers.ts";
import {
  DEFAULT_SPEECH,
  DEFAULT_TEXT_MODELS,
  GEMINI_DEFAULTS,
  getTextModel,
  type ProviderConfig,
  STT_PROVIDERS,
  type SttProviderName,
  TTS_PROVIDERS,
} from "../speech/settings.ts";
import { OPENAI_STREAMING_MODEL } from "../speech/stt/openai-stt.ts";
import {
  findMissingSttEnvVar,
  selectBatchSttService,
  selectStreamingSttService,
} from "../speech/stt/service-selection.ts";

/** The models and services that one stored workflow references. */
export interface WorkflowModels {
  workflow: string;
  /** If false, the models are checked for deprecation but receive no requests. */
  isLive: boolean;
  /** LLM ids in `provider/name` format. */
  textModels: string[];
  speech: ProviderConfig[];
  /** The streaming STT services that its calls would use. */
  stt: SttProviderName[];
}

/** The targets to check, each with the names of the workflows that reference it. */
export interface CheckTargets {
  speech: Map<string, { choice: ProviderConfig; users: string[] }>;
  stt: Map<SttProviderName, string[]>;
  text: Map<string, string[]>;
  /** The speech models and LLMs to check for deprecation. */
  models: Map<string, string[]>;
  /** Configured providers that have no model to check. */
  uncheckedProviders: ModelProvider[];
}

const DEFAULTS_LABEL = "Callsheet's defaults";
const FAST_MODELS = [...Object.values(DEFAULT_TEXT_MODELS), "anthropic/claude-haiku-4-5", "openrouter/openrouter/auto"];

export function collectCheckTargets(env: Env, workflows: WorkflowModels[]): CheckTargets {
  const textModels = FAST_MODELS.filter((model) => !findMissingModelEnvVar(env, model));
  const targets: CheckTargets = {
    speech: new Map(),
    stt: new Map(),
    text: new Map(),
    models: new Map(),
    uncheckedProviders: [],
  };
  const defaultSpeech = listConfiguredSpeech(env, textModels);
  const defaultStt = defaultSpeech.flatMap((config) => selectStreamingSttService(env, config) ?? []);
  const defaults = { workflow: DEFAULTS_LABEL, isLive: true, textModels, speech: defaultSpeech, stt: defaultStt };
  for (const { workflow, isLive, textModels, speech, stt } of [defaults, ...workflows]) {
    const addWorkflowName = (workflowNames: string[] = []): string[] =>
      workflowNames.includes(workflow) ? workflowNames : [...workflowNames, workflow];
    const speechModels = speech.flatMap(({ provider, model }) =>
      provider === "openai" ? [`openai/${model || DEFAULT_SPEECH.model}`, "openai/gpt-transcribe"] : [],
    );
    const sttModels = stt.includes("openai") ? [`openai/${OPENAI_STREAMING_MODEL}`] : [];
    for (const model of [...textModels, ...speechModels, ...sttModels])
      targets.models.set(model, addWorkflowName(targets.models.get(model)));
    if (!isLive) continue;
    for (const model of textModels) targets.text.set(model, addWorkflowName(targets.text.get(model)));
    for (const config of speech) {
      const name = formatConfigName(env, config);
      targets.speech.set(name, { choice: config, users: addWorkflowName(targets.speech.get(name)?.users) });
    }
    for (const service of stt) targets.stt.set(service, addWorkflowName(targets.stt.get(service)));
  }
  const checkedProviders = [...targets.text.keys()].map((model) => splitModel(model)?.provider);
  targets.uncheckedProviders = MODEL_PROVIDERS.filter(
    (provider) => !findMissingProviderEnvVar(env, provider) && !checkedProviders.includes(provider),
  );
  return targets;
}

/** Returns the speech configurations to check. Every cascade component whose API key is set appears in at least one. */
function listConfiguredSpeech(env: Env, textModels: string[]): ProviderConfig[] {
  const sttServices = STT_PROVIDERS.filter((name) => !findMissingSttEnvVar(env, name));
  const textModel = textModels.includes(DEFAULT_TEXT_MODELS.cascade) ? undefined : textModels[0];
  const cascades = TTS_PROVIDERS.filter((name) => !findMissingServiceEnvVar(env, name)).map(
    (ttsProvider): ProviderConfig => {
      const sttProvider = sttServices.find((name) => name === ttsProvider) ?? sttServices[0];
      return { provider: "cascade", recogniser: sttProvider, synthesiser: ttsProvider, textModel };
    },
  );
  const realtimeConfigs: ProviderConfig[] = [{ provider: "openai" }, { provider: "gemini" }];
  return [...realtimeConfigs.filter((config) => !createProvider(env, config).missingEnvVar), ...cascades];
}

function formatConfigName(env: Env, config: ProviderConfig): string {
  const { provider, model, voice, synthesiser: ttsProvider = DEFAULT_SPEECH.synthesiser } = config;
  const providerDefaults = provider === "gemini" ? GEMINI_DEFAULTS : DEFAULT_SPEECH;
  const parts =
    provider === "cascade"
      ? [
          selectBatchSttService(env, config),
          getTextModel(config),
          [ttsProvider, model, voice].filter(Boolean).join(" "),
        ]
      : [model || providerDefaults.model, voice || providerDefaults.voice];
  return `${provider} (${parts.join(", ")})`;
}
