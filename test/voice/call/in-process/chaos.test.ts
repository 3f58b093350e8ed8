import { describe, expect, test } from "vitest";
import { createSeededRandom } from "../../../mocks/latency.ts";
import { buildChaosDocument } from "../documents.ts";
import { API_URL, startTestCall, type TestCall } from "./harness.ts";

const SEEDS = Array.from({ length: 25 }, (_, seed) => seed);
const REQUEST_TIMEOUT_MS = 6_000;
/** Every call lasts longer, so the fault always occurs. */
const MAX_FAULT_DELAY_MS = 4_500;
/** The comfort tone plays 3 s after the end of a turn, which takes up to 1 s to detect without streaming STT. */
const MAX_SILENCE_MS = 4_000;

const FAULT_INJECTORS = {
  "object restart": (call: TestCall) => call.restartObject(),
  "provider drop": (call: TestCall) => {
    call.behavior.dropConnection();
    if (call.stt.streams.at(-1)?.isOpen) call.stt.failStream();
  },
  "carrier drop": (call: TestCall) => call.dropStream(),
  // `apiDelayMs` causes this fault.
  "tool timeout": () => {},
};
type Fault = keyof typeof FAULT_INJECTORS;

/**
 * Runs one call with `fault` at a time that `seed` selects. The user answers the latest question, so an answer that is
 * lost to the fault is repeated after the reprompt.
 */
async function runCallWithFault(fault: Fault, seed: number) {
  const random = createSeededRandom(seed);
  const call = await startTestCall(buildChaosDocument(API_URL, REQUEST_TIMEOUT_MS), {
    hasStreamingStt: random() < 0.5,
    acceptsAudio: random() < 0.5,
    apiDelayMs: fault === "tool timeout" ? 2 * REQUEST_TIMEOUT_MS : 1_000 * random(),
  });
  // Each seed has its own part of the interval, so that the faults cover all of it.
  const faultDelayMs = (MAX_FAULT_DELAY_MS * (seed + random())) / SEEDS.length;
  let nodeAtFault: string | undefined;
  call.scheduleAction(faultDelayMs, () => {
    nodeAtFault = call.record.node;
    return FAULT_INJECTORS[fault](call);
  });

  let answeredLength = 0;
  const findQuestion = () => call.transport.playedText.slice(answeredLength).match(/(seats|all)\?$/)?.[1];
  for (;;) {
    await call.waitUntil(() => call.transport.hasEnded || (findQuestion() && !call.transport.isPlaying));
    if (call.transport.hasEnded) break;
    const answer = findQuestion() === "seats" ? "four" : "yes";
    answeredLength = call.transport.playedText.length;
    await call.say(answer);
  }
  await call.waitForEnd();
  return { call, nodeAtFault };
}

describe.each(Object.keys(FAULT_INJECTORS) as Fault[])("%s", (fault) => {
  test.each(SEEDS)("completes the call with one request and no dead air (seed %i)", async (seed) => {
    const { call, nodeAtFault } = await runCallWithFault(fault, seed);
    const { events } = call.record;
    expect(nodeAtFault).toBeDefined();
    expect(call.record).toMatchObject({
      outcome: "done",
      path: ["seats", "book", "sure", "done"],
      variables: { seats: 4, all: true },
    });
    expect(call.requests).toHaveLength(1);
    expect(events.map(({ sequence }) => sequence)).toEqual(events.map((_, index) => index));
    expect(call.longestSilenceMs).toBeLessThanOrEqual(MAX_SILENCE_MS);

    const isRequestInterrupted = fault === "object restart" && nodeAtFault === "book";
    const expectedReason = fault === "tool timeout" ? "timeout" : isRequestInterrupted ? "outcome-unknown" : undefined;
    expect(call.getEvents("tool").map(({ reason }) => reason)).toEqual([expectedReason]);
    const hasSpeechFailure = call.getEvents("notice").some(({ code }) => code === "speech-failed");
    expect(hasSpeechFailure).toBe(fault === "provider drop");
  });

  test("gives the same record each time for one seed", async () => {
    const firstRecord = structuredClone((await runCallWithFault(fault, 12)).call.record);
    expect((await runCallWithFault(fault, 12)).call.record).toEqual(firstRecord);
  });
});
