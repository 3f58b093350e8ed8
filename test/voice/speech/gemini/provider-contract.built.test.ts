import { beforeEach, describe } from "vitest";
import { STRICT_BEHAVIOR } from "../../../mocks/gemini/state.ts";
import { runBargeInTest, runProviderContractTests } from "../../call/provider-contract.ts";
import { setUpGeminiFixture, speech } from "./fixture.ts";

const fixture = setUpGeminiFixture();

// gemini.built.test.ts covers the lenient behavior over Twilio.
describe("Gemini Live over web with strict mock behavior", () => {
  beforeEach(() => void Object.assign(fixture.gemini.behavior, STRICT_BEHAVIOR));
  runProviderContractTests(fixture, "web", () => ({
    speech,
    registerIntent: fixture.gemini.registerIntent,
    dropConnections: fixture.gemini.drop,
  }));
  runBargeInTest(fixture, "web", speech);
});
