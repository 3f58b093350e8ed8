import * as fc from "fast-check";
import { expect, test } from "vitest";
import { LIMITS } from "../../../worker/graph/limits.ts";
import type { VoiceDocument } from "../../../worker/voice/document.ts";
import { predictLines } from "../../../worker/voice/engine/reply-prediction.ts";
import { createFailureResult, createSuccessResult, startTestCall, type TestCallOptions } from "./harness.ts";
import { type RandomTurn, randomTurns, randomWorkflow } from "./random-workflow.ts";

function runRandomCall(document: VoiceDocument, turns: RandomTurn[], options: TestCallOptions = {}) {
  let responseCount = 0;
  const call = startTestCall(document, {
    hasModel: true,
    respond: () =>
      ++responseCount % 3 ? createSuccessResult({ c: responseCount % 4 }) : createFailureResult("timeout"),
    transfer: () => (++responseCount % 2 ? { ok: true } : createFailureResult("busy")),
    decide: ({ nodeId }) => turns[++responseCount % turns.length]!.getDecision(nodeId),
    ...options,
  });
  const results = [call.opening];
  for (const turn of turns) {
    if (call.getState().phase === "ended") break;
    results.push(call.sendTurn(turn.text, turn.getDecision(call.getState().node)));
  }
  return { ...call, results };
}

const assertProperty = (check: (document: VoiceDocument, turns: RandomTurn[]) => void) =>
  fc.assert(fc.property(randomWorkflow, randomTurns, check), { seed: 20270308, numRuns: 500 });

function deepFreeze<Value>(value: Value): Value {
  if (typeof value === "object" && value !== null && !Object.isFrozen(value))
    Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

test("every turn ends in a question or an end effect within LIMITS.nodesWithoutTurn", () =>
  assertProperty((document, turns) => {
    for (const { state, path, lines, effects, notices } of runRandomCall(document, turns).results) {
      expect(notices).not.toContain("engine-error");
      expect(path.length).toBeLessThanOrEqual(LIMITS.nodesWithoutTurn + 1);
      const last = effects.findLast(({ type }) => type !== "trace");
      if (state.phase === "ended") expect(last).toEqual({ type: "end", outcome: state.outcome });
      else expect([state.phase, lines.at(-1).nodeId]).toEqual(["caller", state.node]);
    }
  }));

test("never follows a prompt or else edge while a required variable is unset", () =>
  assertProperty((document, turns) => {
    const values: Record<string, unknown> = {};
    let from: any;
    for (const trace of runRandomCall(document, turns).results.flatMap(({ traces }) => traces)) {
      if (trace.type === "variables") Object.assign(values, trace.values);
      if (trace.type !== "entered") continue;
      const type = document.edges!.find(({ id }) => id === trace.edgeId)?.type;
      if (type === "prompt" || type === "else") {
        for (const name of from.type === "collector" ? [from.variable] : (from.require ?? [])) {
          expect(values[name]).toBeTypeOf("number");
        }
      }
      from = document.nodes.find(({ id }) => id === trace.nodeId);
    }
  }));

test("produces the same results when the state is serialized after every step", () =>
  assertProperty((document, turns) => {
    const restored = runRandomCall(document, turns, { interceptState: (state) => JSON.parse(JSON.stringify(state)) });
    expect(restored.results).toEqual(runRandomCall(document, turns).results);
  }));

test("stepEngine and predictLines do not mutate the input state or document", () =>
  assertProperty((document, turns) => {
    const { flow, environment, results } = runRandomCall(deepFreeze(document), turns, { interceptState: deepFreeze });
    for (const { state } of results) predictLines(flow, state, environment);
    expect(results.flatMap(({ notices }) => notices)).not.toContain("engine-error");
  }));

test("always predicts a generated reprompt whose prompt references no pending variable", () =>
  assertProperty((document, turns) => {
    const { flow, environment, results } = runRandomCall(document, turns);
    for (const [index, { path, lines, node }] of results.entries()) {
      if (index === 0 || path.length > 0 || lines[0]?.kind !== "generated") continue;
      if ((flow.nodes.get(node) as any).prompt !== "Ask.") continue;
      const predicted = predictLines(flow, results[index - 1]!.state, environment);
      expect(predicted.map(({ instructions }) => instructions)).toContain(lines[0].instructions);
    }
  }));
