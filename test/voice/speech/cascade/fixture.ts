import { afterAll, afterEach, expect } from "vitest";
import type { Settings } from "../../../../worker/env.ts";
import { type CascadeMock, startCascade } from "../../../mocks/cascade/server.ts";
import { setUpCallFixture } from "../../call/fixture.ts";

/** Extends the call fixture with mocks of the cascade's STT, LLM and TTS services. */
export function setUpCascadeFixture() {
  async function startMock(): Promise<Settings> {
    fixture.cascade = await startCascade();
    return fixture.cascade.settings;
  }
  const fixture = Object.assign(setUpCallFixture(startMock), { cascade: undefined as unknown as CascadeMock });
  let expectedErrorCount = 0;
  afterEach(() => {
    const protocolErrors = fixture.cascade.getProtocolErrors().slice(expectedErrorCount);
    expectedErrorCount += protocolErrors.length;
    fixture.cascade.faults.clear();
    fixture.cascade.latency.set("instant");
    fixture.cascade.ttsLatency.set("instant");
    fixture.cascade.llm.handler = undefined;
    expect(protocolErrors).toEqual([]);
  });
  afterAll(() => fixture.cascade.stop());
  return fixture;
}
