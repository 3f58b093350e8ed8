import { afterAll, afterEach, expect } from "vitest";
import type { Settings } from "../../../../worker/env.ts";
import { type GeminiMock, startGemini } from "../../../mocks/gemini/server.ts";
import { LENIENT_BEHAVIOR } from "../../../mocks/gemini/state.ts";
import { setUpCallFixture } from "../../call/fixture.ts";

export const speech = { provider: "gemini" };

/** Extends the call fixture with the Gemini mock. `OPENAI_API_KEY` is unset unless `withOpenAi` is true. */
export function setUpGeminiFixture({ withOpenAi = false } = {}) {
  async function startMock(): Promise<Settings> {
    fixture.gemini = await startGemini();
    return { ...fixture.gemini.settings, ...(!withOpenAi && { OPENAI_API_KEY: "" }) };
  }
  const fixture = Object.assign(setUpCallFixture(startMock), { gemini: undefined as unknown as GeminiMock });
  afterEach(() => {
    Object.assign(fixture.gemini.behavior, LENIENT_BEHAVIOR);
    fixture.gemini.faults.clear();
    fixture.gemini.llm.handler = undefined;
    expect(fixture.gemini.getProtocolErrors().splice(0)).toEqual([]);
  });
  afterAll(() => fixture.gemini.stop());
  return fixture;
}
