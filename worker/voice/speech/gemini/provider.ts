import { splitModel } from "../../../outbound/models/providers.ts";
import { GEMINI_DEFAULTS } from "../settings.ts";
import type { ProviderFactory } from "../types.ts";
import { ConnectionPool } from "./connection-pool.ts";
import { getGoogleAccount } from "./live-socket.ts";
import { GeminiSession } from "./session.ts";

export const createGeminiProvider: ProviderFactory = (env, settings) => {
  const model = settings.model?.replace(/^(google|models)\//, "") || GEMINI_DEFAULTS.model;
  const voice = settings.voice || GEMINI_DEFAULTS.voice;
  const textModels = [settings.textModel ?? "", GEMINI_DEFAULTS.textModel].map(splitModel);
  const audioQueryModel = textModels.find((parts) => parts?.provider === "google")?.name ?? "";
  return {
    missingEnvVar: env.GOOGLE_API_KEY ? undefined : "GOOGLE_API_KEY",
    voiceKey: `gemini/${model}/${voice}`,
    // Each preemptive reply uses one connection, and Google limits concurrent connections per account.
    maxPreemptiveReplies: 2,
    supportsAudioClassification: true,
    async connect(options, signal) {
      const account = getGoogleAccount(env, model);
      const pool = new ConnectionPool(account, { model, voice });
      await pool.start(signal);
      return new GeminiSession(pool, model, { account, model: audioQueryModel, onUsage: options.onUsage }, options);
    },
  };
};
