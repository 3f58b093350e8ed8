import { expect, test } from "vitest";
import { validateDraft } from "../../../web/studio/builder/voice/checks.ts";

function getIssueCodes({ settings = {}, speech = {}, keys = [] as string[], defaultSpeech = null as string | null }) {
  const document = { format: 1, kind: "voice", settings, start: "a", nodes: [{ id: "a", type: "end", prompt: "Bye" }] };
  const providers = ["openai", "anthropic", "workers-ai"].map((id) => ({ id, configured: keys.includes(id) }));
  const issues = validateDraft(document as any, { speech, deployment: { providers, defaultSpeech } as any });
  return issues.map(({ code }) => code);
}

test("reports needs-model only if the selected model's provider has no API key", () => {
  const director = { model: "anthropic/claude" };
  expect(getIssueCodes({})).toEqual(["needs-model"]);
  expect(getIssueCodes({ keys: ["openai"], defaultSpeech: "openai" })).toEqual([]);
  expect(getIssueCodes({ keys: ["openai"], defaultSpeech: "openai", settings: { director } })).toEqual(["needs-model"]);
  expect(getIssueCodes({ keys: ["anthropic"], settings: { director } })).toEqual([]);
});

test.each([
  ["en-GB", {}, 0],
  ["Spanish", {}, 1],
  ["fr", {}, 2],
  ["{{ call.channel }}", {}, 1],
  ["es", { provider: "cascade", recogniser: "deepgram" }, 0],
  ["pl", { provider: "cascade", recogniser: "deepgram", synthesiser: "cartesia" }, 1],
  ["fr", { provider: "openai" }, 0],
  ["fr", { provider: "openai", recogniser: "workers-ai" }, 1],
  ["fr", { provider: "gemini" }, 1],
  ["fr", { provider: "gemini", recogniser: "none" }, 0],
  ["fr", { provider: "cascade", synthesiser: "deepgram" }, 0],
  ["pl", { provider: "cascade", recogniser: "openai", synthesiser: "cartesia" }, 0],
])(
  "with Workers AI as default, language %s with speech settings %j produces %i warnings",
  (language, speech, warningCount) => {
    const issueCodes = getIssueCodes({
      settings: { language },
      speech,
      keys: ["workers-ai"],
      defaultSpeech: "cascade",
    });
    expect(issueCodes).toEqual(Array(warningCount).fill("unsupported-language"));
  },
);
