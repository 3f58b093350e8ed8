import { expect, test } from "vitest";
import { selectDirectorModel, selectReplyModel } from "../../../worker/voice/call/session/model-selection.ts";
import { createProviderChain, resolvePrimaryProvider } from "../../../worker/voice/speech/providers.ts";
import { DEFAULT_TEXT_MODELS } from "../../../worker/voice/speech/settings.ts";

const AI = {};
const buildCallConfig = (speech: object, model?: string): any => ({
  speech,
  document: { settings: { director: { model } } },
});

test.each<[any, "openai" | "gemini" | "cascade", string | undefined]>([
  [{ OPENAI_API_KEY: "key", AI }, "openai", undefined],
  [{ AI, GOOGLE_API_KEY: "key" }, "cascade", undefined],
  [{ GOOGLE_API_KEY: "key" }, "gemini", undefined],
  [{}, "openai", "OPENAI_API_KEY"],
])("with no provider configured, environment %j selects %s", (env, provider, missingVariable) => {
  expect(resolvePrimaryProvider(env, {}).provider).toBe(provider);
  expect(createProviderChain(env, {})[0].missingEnvVar).toBe(missingVariable);
  expect(selectReplyModel(buildCallConfig({}), env)).toBe(DEFAULT_TEXT_MODELS[provider]);
});

test("ignores an OpenAI voice when the default provider resolves to the cascade", () => {
  expect(resolvePrimaryProvider({ AI } as any, { voice: "marin" }).voice).toBeUndefined();
});

test.each([
  [{ recogniser: "deepgram" }, "DEEPGRAM_API_KEY"],
  [{ synthesiser: "cartesia" }, "CARTESIA_API_KEY"],
  [{ textModel: "anthropic/claude" }, "ANTHROPIC_API_KEY"],
] as const)("reports the missing environment variable for a cascade with %j", (overrides, missingVariable) => {
  expect(createProviderChain({ AI } as any, { provider: "cascade", ...overrides })[0].missingEnvVar).toBe(
    missingVariable,
  );
});

test("changes the Director's model on failover only if it used the failed provider", () => {
  const speech = { provider: "openai", fallback: { provider: "cascade" } };
  const selectAfterFailover = (model: string) =>
    selectDirectorModel({ AI } as any, buildCallConfig(speech, model), true);
  expect([selectAfterFailover("openai/gpt-6-luna"), selectAfterFailover("anthropic/claude")]).toEqual([
    DEFAULT_TEXT_MODELS.cascade,
    "anthropic/claude",
  ]);
});
