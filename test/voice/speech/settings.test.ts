import { expect, test } from "vitest";
import { importObject } from "../../../worker/api/import-file.ts";
import { resolveAgentSpeechSettings } from "../../../worker/services/voice-agent.ts";
import { type SpeechSettings, speechSettingsSchema } from "../../../worker/voice/speech/settings.ts";
import { buildGymDocument } from "../call/documents.ts";

const speech: SpeechSettings = { recogniser: "openai", keywords: ["Acme Dental"], maxEndpointingDelayMs: 5000 };

test.each([
  [{ maxEndpointingDelayMs: 500 }, true],
  [{ maxEndpointingDelayMs: 499 }, false],
  [{ maxEndpointingDelayMs: 10_001 }, false],
  [{ keywords: ["x".repeat(50)] }, true],
  [{ keywords: ["x".repeat(51)] }, false],
  [{ keywords: [""] }, false],
  [{ provider: "gemini", recogniser: "none" }, true],
])("speechSettingsSchema accepts %j: %s", (settings, expected) => {
  expect(speechSettingsSchema.safeParse(settings).success).toBe(expected);
});

test("importObject preserves the speech settings", () => {
  expect(importObject({ name: "Gym", draft: buildGymDocument(), speech } as any).speech).toEqual(speech);
});

test("retains the workflow's STT and endpointing settings when the agent overrides the provider", () => {
  const agent = { voice: { provider: "gemini" }, model: "anthropic/claude" };
  expect(resolveAgentSpeechSettings(agent, { speech, channel: "phone" })).toMatchObject({
    ...speech,
    provider: "gemini",
  });
});
