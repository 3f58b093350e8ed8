import { preloadLlm } from "../../../outbound/models/client.ts";
import { findMissingModelEnvVar } from "../../../outbound/models/providers.ts";
import { DEFAULT_SPEECH, getTextModel } from "../settings.ts";
import { BatchStt } from "../stt/batch-stt.ts";
import { findMissingSttEnvVar, selectBatchSttService } from "../stt/service-selection.ts";
import type { ProviderFactory } from "../types.ts";
import { findMissingServiceEnvVar } from "./services.ts";
import { type CascadeComponents, CascadeSession } from "./session.ts";
import { getMaxPreemptiveReplies, TTS_FACTORIES } from "./tts.ts";

export const createCascadeProvider: ProviderFactory = (env, settings) => {
  const { model, voice, synthesiser: ttsService = DEFAULT_SPEECH.synthesiser } = settings;
  const textModel = getTextModel({ ...settings, provider: "cascade" });
  const sttService = selectBatchSttService(env, { ...settings, provider: "cascade" });
  return {
    missingEnvVar:
      findMissingSttEnvVar(env, sttService) ??
      findMissingServiceEnvVar(env, ttsService) ??
      findMissingModelEnvVar(env, textModel),
    voiceKey: `cascade/${ttsService}/${model ?? ""}/${voice ?? ""}`,
    maxPreemptiveReplies: getMaxPreemptiveReplies(ttsService),
    supportsAudioClassification: false,
    async connect(options) {
      const components: CascadeComponents = {
        stt: new BatchStt(sttService, options),
        llmModel: textModel,
        createTts: (language) => TTS_FACTORIES[ttsService]({ env, model, voice, language, format: options.format }),
      };
      // Preload the LLM module, so that its import does not add to the first reply's latency.
      await preloadLlm(env, textModel);
      return new CascadeSession(components, options);
    },
  };
};
