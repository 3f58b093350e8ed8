import { expect, test } from "vitest";
import { NEXT_LINE } from "./flows.ts";
import { classifyReply, REPLY_TIMEOUT_MS } from "./turn-trial.ts";

/** Classifies `lines` as a reply, with timestamps relative to the end of the last word. */
function classifyLines(lines: [text: string, startedAt: number][], now: number, clearTimes: number[] = []) {
  const playedLines = lines.map(([text, startedAt]) => ({
    text,
    startedAt,
    endedAt: startedAt + 500,
    complete: false,
  }));
  return classifyReply({ playedLines, clearTimes, measureAgentSilence: () => 0 }, 0, 0, now);
}

test("measures latency from the end of the last word for a reply that plays without a clear", () => {
  expect(classifyLines([[NEXT_LINE, 400]], 700)).toBeUndefined();
  expect(classifyLines([[NEXT_LINE, 400]], 1000)).toMatchObject({ outcome: "replied", latencyMs: 400 });
});

test("counts a reply more than 300 ms early as a cut-off, even if it is cleared and replaced", () => {
  const lines: [string, number][] = [
    ["Th", -301],
    [NEXT_LINE, 500],
  ];
  expect(classifyLines(lines, 1200, [-200])?.outcome).toBe("cut-off");
});

test("measures the latency of the replacement when a cleared reply started within the tolerance", () => {
  const lines: [string, number][] = [
    ["Th", -299],
    [NEXT_LINE, 500],
  ];
  expect(classifyLines(lines, 1200, [-200])).toMatchObject({ outcome: "replied", latencyMs: 500 });
});

test("records the timeout as the latency of an incorrect reply", () => {
  expect(classifyLines([["Sorry, could", 400]], 1000)).toMatchObject({ outcome: "wrong", latencyMs: REPLY_TIMEOUT_MS });
});

test("reports a missing reply at the timeout", () => {
  expect(classifyLines([], REPLY_TIMEOUT_MS - 1)).toBeUndefined();
  expect(classifyLines([], REPLY_TIMEOUT_MS)?.outcome).toBe("missing");
});
