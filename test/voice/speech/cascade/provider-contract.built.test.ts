import { describe } from "vitest";
import { runBargeInTest, runProviderContractTests } from "../../call/provider-contract.ts";
import { setUpCascadeFixture } from "./fixture.ts";

const fixture = setUpCascadeFixture();

describe("a cascade on Workers AI", () => {
  runProviderContractTests(fixture, "twilio", () => ({
    speech: { provider: "cascade", recogniser: "workers-ai", synthesiser: "workers-ai" },
    registerIntent: fixture.cascade.registerIntent,
    dropConnections: fixture.cascade.drop,
  }));
});

describe.each([
  ["workers-ai", "workers-ai", "web"],
  ["deepgram", "deepgram", "telnyx"],
  ["deepgram", "cartesia", "web"],
  ["workers-ai", "elevenlabs", "twilio"],
] as const)("a cascade with %s STT and %s TTS over %s", (stt, tts, transport) => {
  runBargeInTest(fixture, transport, { provider: "cascade", recogniser: stt, synthesiser: tts });
});
