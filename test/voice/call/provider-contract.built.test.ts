import { describe } from "vitest";
import { setUpCallFixture } from "./fixture.ts";
import { runBargeInTest, runProviderContractTests } from "./provider-contract.ts";

const fixture = setUpCallFixture();
const speech = { provider: "openai" };

describe("OpenAI Realtime", () => {
  runProviderContractTests(fixture, "telnyx", () => ({
    speech,
    registerIntent: fixture.openai.registerIntent,
    dropConnections() {
      for (const session of fixture.openai.sessions) session.drop();
    },
  }));
});

describe.each(["twilio", "telnyx", "web"] as const)("OpenAI Realtime over %s", (transport) => {
  runBargeInTest(fixture, transport, speech);
});
