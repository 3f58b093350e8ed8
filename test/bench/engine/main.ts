import { buildTurnDecisionRequest } from "../../../worker/voice/engine/decision-request.ts";
import { compileFlow } from "../../../worker/voice/engine/flow.ts";
import { predictLines } from "../../../worker/voice/engine/reply-prediction.ts";
import { startCall, stepEngine } from "../../../worker/voice/engine/step.ts";
import { predictFixedLines } from "../../../worker/voice/engine/tts-prefetch.ts";
import type { EngineEnvironment, EngineEvent } from "../../../worker/voice/engine/types.ts";
import { createElseEdge } from "../../support/edges.ts";
import {
  buildEquationEdge,
  buildKeywordGlobal,
  buildPromptEdge,
  buildPromptNode,
  buildQuestionNode,
  buildVariable,
  buildVoiceDocument,
} from "../../voice/engine/documents.ts";

const environment: EngineEnvironment = { now: Date.now(), call: { id: "bench", channel: "text" } };

/** Builds a cycle of input nodes, each with a variable and three edges. 10% of the nodes are keyword globals. */
function buildWorkflow(nodeCount: number) {
  const indexes = Array.from({ length: nodeCount * 0.9 }, (_, index) => index);
  const getNodeId = (index: number) => `n${index % indexes.length}`;
  const globals = Array.from({ length: nodeCount * 0.1 }, (_, index) =>
    buildQuestionNode(`g${index}`, buildKeywordGlobal(`topic${index} please`)),
  );
  return buildVoiceDocument(
    indexes.map((index) => buildVariable(`v${index}`, "integer")),
    [
      ...indexes.map((index) =>
        (index % 2 ? buildQuestionNode : buildPromptNode)(getNodeId(index), { require: [`v${index}`] }),
      ),
      ...globals,
    ],
    indexes.flatMap((index) => [
      buildEquationEdge(getNodeId(index), `{{v${index}}} > 100`, getNodeId(index + 3)),
      buildPromptEdge(getNodeId(index), getNodeId(index + 2), { id: `p${index}` }),
      createElseEdge(getNodeId(index), getNodeId(index + 1)),
    ]),
  );
}

/** Returns the median over 15 batches, in microseconds per call. */
function measureMicroseconds(operation: () => unknown, batchSize: number): number {
  const times = Array.from({ length: 15 }, () => {
    const start = performance.now();
    for (let iteration = 0; iteration < batchSize; iteration++) operation();
    return ((performance.now() - start) * 1000) / batchSize;
  });
  return Number(times.sort((left, right) => left - right)[7]!.toFixed(1));
}

const rows = [10, 200, 2000].map((nodes) => {
  const document = buildWorkflow(nodes);
  const flow = compileFlow(document);
  const { state } = startCall(flow, {}, environment);
  const turn: EngineEvent = {
    type: "turn",
    input: { text: "I think it is forty two" },
    decision: { values: { v0: 42 } },
  };
  return {
    nodes,
    compile: measureMicroseconds(() => compileFlow(document), 20),
    start: measureMicroseconds(() => startCall(flow, {}, environment), 500),
    inquiry: measureMicroseconds(() => buildTurnDecisionRequest(flow, state, environment), 500),
    step: measureMicroseconds(() => stepEngine(flow, state, turn, environment), 500),
    forecast: measureMicroseconds(
      () => [predictLines(flow, state, environment), predictFixedLines(flow, state, environment)],
      100,
    ),
  };
});
console.log("Microseconds a call");
console.table(rows);
console.log(JSON.stringify(rows));
