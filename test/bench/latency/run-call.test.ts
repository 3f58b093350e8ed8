import { expect, test } from "vitest";
import { MockCaller } from "../../mocks/callers/caller.ts";
import { getExpectedReply } from "./mock-llm.ts";
import { runBenchmarkCall } from "./run-call.ts";
import { createGeneratedWorkload } from "./workloads/generated.ts";
import { createTemplatesWorkload } from "./workloads/templates.ts";
import { getTurnKind } from "./workloads/workload.ts";

const turn = { words: "a table for two", intent: {}, from: "ask", to: "book", isGenerated: true };
const scenario = { flow: "diner", greeting: "Hello.", turns: [turn] };

/** A call that plays each line at its offset, in milliseconds, from the end of the caller's audio. */
class ScriptedCall extends MockCaller {
  readonly #lines: [string, number][];

  constructor(...lines: [string, number][]) {
    super({ encoding: "mulaw", rate: 8000 }, {});
    this.#lines = lines;
    this.recordTextLine("Hello.");
  }

  override async say() {
    for (const [text, timestamp] of this.#lines)
      this.playedLines.push({ text, complete: true, startedAt: timestamp, endedAt: timestamp });
    return { startedAt: -1000, lastSoundAt: 0, lateMs: 0 };
  }

  async hangUp() {
    this.end("caller");
  }

  press() {}
  drop() {}
  sendFrame() {}
  sendMark() {}
}

test("excludes filler from reply latency", async () => {
  const call = new ScriptedCall(["One moment.", 600], [getExpectedReply(turn), 1500]);
  expect(await runBenchmarkCall(call, scenario, ["One moment."])).toMatchObject({ turns: [{ ms: 1500 }] });
});

test("accepts a reply with low latency after the end of caller speech", async () => {
  const result = await runBenchmarkCall(new ScriptedCall([getExpectedReply(turn), 250]), scenario, []);
  expect(result.fault).toBeUndefined();
  expect(result.turns).toMatchObject([{ ms: 250, isCutOff: false }]);
});

test("counts an early reply that is cleared and then replaced as a cut-off", async () => {
  const call = new ScriptedCall([getExpectedReply({ ...turn, words: "a table" }), -500], [getExpectedReply(turn), 700]);
  call.clearTimes.push(-300);
  const result = await runBenchmarkCall(call, scenario, []);
  expect(result.fault).toBeUndefined();
  expect(result.turns).toMatchObject([{ isCutOff: true }]);
});

test("fails on an early wrong reply that is not cleared", async () => {
  const call = new ScriptedCall([getExpectedReply({ ...turn, words: "a table" }), -500], [getExpectedReply(turn), 700]);
  expect((await runBenchmarkCall(call, scenario, [])).fault).toContain("Wrong reply");
});

test("adds the silence inside a reply to its latency", async () => {
  const readBack = { ...turn, line: "I have two guests.", isGenerated: false };
  const call = new ScriptedCall(["I have", 300], ["two guests.", 1100]);
  call.agentGaps.push({ from: -2000, to: 300 }, { from: 700, to: 1100 });
  const result = await runBenchmarkCall(call, { ...scenario, turns: [readBack] }, []);
  expect(result.turns).toMatchObject([{ ms: 700, silenceMs: 400 }]);
});

test.concurrent.each([{ words: "a table" }, { to: "ask" }])("fails on a reply generated for %j", async (overrides) => {
  const call = new ScriptedCall([getExpectedReply({ ...turn, ...overrides }), 900]);
  expect((await runBenchmarkCall(call, scenario, [])).fault).toContain("Wrong reply");
});

test.each([createTemplatesWorkload, createGeneratedWorkload])(
  "generates a transition in 7 of 10 turns and a pause in 1 of 5: %o",
  (createWorkload) => {
    const turns = createWorkload(9, 1).scenarios.flatMap(({ turns }) => turns);
    const pauses = turns.flatMap(({ script }) => script?.[1] ?? []) as number[];
    expect(turns.filter((candidate) => getTurnKind(candidate) === "move").length / turns.length).toBeCloseTo(0.7, 1);
    expect(pauses.length / turns.length).toBeCloseTo(0.2, 1);
    expect([Math.round(Math.min(...pauses)), Math.max(...pauses)]).toEqual([250, 450]);
  },
);
