import type { Env } from "../../../env.ts";
import type { AudioFormat } from "../../audio/format.ts";
import { SpeechFallbackAdapter } from "../../speech/fallback-adapter.ts";
import { createProviderChain } from "../../speech/providers.ts";
import type { SpeechSettings } from "../../speech/settings.ts";
import { createStreamingStt } from "../../speech/stt/streaming-stt.ts";
import type { StreamingStt } from "../../speech/stt/types.ts";
import type { ModelUsage } from "../../speech/types.ts";
import { getEndpointingDelay, mayBeComplete } from "../input/endpointing.ts";
import { loadSileroVad } from "../input/silero-vad.ts";
import type { Vad } from "../input/vad.ts";
import { TtsCache } from "../output/tts-cache.ts";

export interface AudioServices {
  format: AudioFormat;
  vad: Promise<Vad>;
  stt: StreamingStt;
  endpointing: { getEndpointingDelay: typeof getEndpointingDelay; mayBeComplete: typeof mayBeComplete };
  speech: SpeechFallbackAdapter;
  ttsCache: TtsCache;
}

export interface AudioServicesOptions {
  env: Env;
  format: AudioFormat;
  settings: SpeechSettings;
  /** Whether the call can run without audio if no speech provider is configured. */
  isOptional: boolean;
  callKeywords: string[];
  /** Returns the call's current language. */
  language(): string | undefined;
  onUsage(usage: ModelUsage): void;
  onNotice(code: string, message: string): void;
}

export function createAudioServices(options: AudioServicesOptions): AudioServices | undefined {
  const { env, format, settings, isOptional, language, onUsage, onNotice } = options;
  const providers = createProviderChain(env, settings);
  if (isOptional && providers.every(({ missingEnvVar }) => missingEnvVar)) return undefined;
  const speech = new SpeechFallbackAdapter(providers, { env, format, language, onUsage }, onNotice);
  return {
    format,
    vad: loadSileroVad().then((createVad) => createVad(format)),
    stt: createStreamingStt(options),
    endpointing: { getEndpointingDelay, mayBeComplete },
    speech,
    ttsCache: new TtsCache(env.BUCKET, speech, format),
  };
}
