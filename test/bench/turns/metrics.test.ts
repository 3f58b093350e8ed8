import { expect, test } from "vitest";
import type { Clip } from "./dataset.ts";
import { summarizeTurns } from "./metrics.ts";
import type { Trial } from "./stage.ts";
import { REPLY_TIMEOUT_MS, type TurnResult } from "./turn-trial.ts";

function createTrial(kind: string, outcome: TurnResult["outcome"], latencyMs: number): Trial<TurnResult> {
  const words: Clip["words"] = [
    ["forty", 0, 300],
    ["two", 300, 600],
  ];
  const clip: Clip = { id: kind, type: "turn", kind, question: "?", words, audio: "", samples: new Int16Array() };
  return { clip, result: { outcome, latencyMs, lines: [] } };
}

test("weights turn kinds equally and excludes cut-offs from the latency", () => {
  const amounts = [300, 300, 300, 300].map((ms) => createTrial("amount", "replied", ms));
  const phones = [createTrial("phone", "cut-off", -900), createTrial("phone", "replied", 800)];
  expect(summarizeTurns([...amounts, ...phones])).toMatchObject({ cutOff: 0.25, p50Ms: 300, p90Ms: 800 });
});

test("counts a failed call as a missing reply", () => {
  const { clip } = createTrial("amount", "replied", 0);
  expect(summarizeTurns([{ clip, error: "The call ended" }])).toMatchObject({ missing: 1, p50Ms: REPLY_TIMEOUT_MS });
});

test("reports a record as incomplete unless one turn contains every word", () => {
  const trials = [["Forty two."], ["forty", "two"]].map((recordedTurns) => ({
    ...createTrial("amount", "replied", 300),
    recordedTurns,
  }));
  expect(summarizeTurns(trials).incompleteRecord).toBe(0.5);
});
