import { DEFAULT_SPEECH } from "../settings.ts";
import type { ProviderFactory } from "../types.ts";
import { openRealtimeSocket } from "./realtime-socket.ts";
import { RealtimeSession } from "./session.ts";

export const createOpenAiProvider: ProviderFactory = (env, settings) => {
  const model = settings.model || DEFAULT_SPEECH.model;
  const voice = settings.voice || DEFAULT_SPEECH.voice;
  return {
    missingEnvVar: env.OPENAI_API_KEY ? undefined : "OPENAI_API_KEY",
    voiceKey: `openai/${model}/${voice}`,
    maxPreemptiveReplies: Number.POSITIVE_INFINITY,
    supportsAudioClassification: true,
    async connect(options, signal) {
      const socket = await openRealtimeSocket(env, { model }, signal);
      const session = new RealtimeSession(socket, model, options);
      await session.configure(voice, signal);
      return session;
    },
  };
};
