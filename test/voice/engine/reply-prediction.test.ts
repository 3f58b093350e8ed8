import { expect, test } from "vitest";
import type { VoiceDocument } from "../../../worker/voice/document.ts";
import { predictLines } from "../../../worker/voice/engine/reply-prediction.ts";
import { predictFixedLines } from "../../../worker/voice/engine/tts-prefetch.ts";
import { createElseEdge, createErrorEdge } from "../../support/edges.ts";
import {
  buildConditionNode,
  buildEndNode,
  buildEquationEdge,
  buildKeywordGlobal,
  buildPromptEdge,
  buildPromptNode,
  buildQuestionNode,
  buildRequestNode,
  buildSetNode,
  buildVariable,
  buildVoiceDocument,
} from "./documents.ts";
import { startTestCall } from "./harness.ts";

const variables = [buildVariable("x", "integer"), buildVariable("y", "integer")];

function predictInstructions(document: VoiceDocument, edgeCounts?: Record<string, number>) {
  const call = startTestCall(document, { hasModel: true });
  return predictLines(call.flow, call.getState(), call.environment, edgeCounts).map(({ instructions }) => instructions);
}

test("ranks the reprompt and the transitions by edge traversal count", () => {
  const document = buildVoiceDocument(
    [],
    ["a", "b", "c", "d"].map((id) => buildPromptNode(id)),
    ["b", "c", "d"].map((id) => buildPromptEdge("a", id)),
  );
  expect(predictInstructions(document, { b: 10, c: 30, d: 60 })).toEqual(["Do d.", "Do a.", "Do c.", "Do b."]);
  expect(predictInstructions(document).slice(0, 2).sort()).toEqual(["Do a.", "Do b."]);
});

test("predicts no reprompt when a transition is certain", () => {
  expect(
    predictInstructions(
      buildVoiceDocument([], [buildPromptNode("a"), buildPromptNode("b")], [createElseEdge("a", "b")]),
    ),
  ).toEqual(["Do b."]);
});

test("traverses internal nodes using known variable values", () => {
  const document = buildVoiceDocument(
    variables,
    [
      buildQuestionNode("a", { require: ["x"] }),
      buildSetNode("s", { y: 2 }),
      buildConditionNode("c"),
      buildPromptNode("never"),
      buildPromptNode("maybe", { prompt: "y is {{y}}" }),
      buildPromptNode("rest"),
    ],
    [
      createElseEdge("a", "s"),
      createElseEdge("s", "c"),
      buildEquationEdge("c", "{{y}} == 1", "never"),
      buildEquationEdge("c", "{{x}} > 1", "maybe"),
      createElseEdge("c", "rest"),
    ],
  );
  expect(predictInstructions(document)).toEqual(["y is 2", "Do rest."]);
});

test("excludes fixed lines, prompts that reference pending variables, and nodes after a request", () => {
  const document = buildVoiceDocument(
    variables,
    [
      buildQuestionNode("a", { extract: ["x"] }),
      buildQuestionNode("fixed"),
      buildSetNode("s", { y: "{{ x }}" }),
      buildPromptNode("reads", { prompt: "{{y}}" }),
      buildRequestNode("r"),
      buildPromptNode("later"),
    ],
    [
      buildPromptEdge("a", "fixed"),
      buildPromptEdge("a", "s"),
      buildPromptEdge("a", "r"),
      createElseEdge("s", "reads"),
      createElseEdge("r", "later"),
    ],
  );
  expect(predictInstructions(document)).toEqual([]);
});

test("predicts the same line that stepEngine emits, including a global's merged reply", () => {
  const call = startTestCall(
    buildVoiceDocument([], [buildPromptNode("a"), buildPromptNode("price", buildKeywordGlobal("price"))], []),
    { hasModel: true },
  );
  const [repromptLine, global] = predictLines(call.flow, call.getState(), call.environment);
  expect([call.sendValues({}).lines, call.sendValues({}, "price").lines]).toEqual([[repromptLine], [global]]);
});

test("terminates on a cycle of internal nodes", () => {
  expect(
    predictInstructions(
      buildVoiceDocument(
        [],
        [buildPromptNode("a"), buildConditionNode("c")],
        [buildPromptEdge("a", "c"), createElseEdge("c", "c")],
      ),
    ),
  ).toEqual(["Do a."]);
});

test("predictFixedLines returns the lines reachable in one turn that reference no pending variable", () => {
  const call = startTestCall(
    buildVoiceDocument(
      variables,
      [
        buildQuestionNode("a", { require: ["x"], reprompt: "Again?" }),
        buildRequestNode("r", { filler: "Wait.", map: { y: "y" } }),
        buildQuestionNode("b"),
        buildEndNode("mapped", "{{y}}"),
        buildEndNode("far"),
        buildEndNode("sorry"),
        buildQuestionNode("price", buildKeywordGlobal("price")),
      ],
      [
        createElseEdge("a", "r"),
        buildEquationEdge("r", "{{y}} exists", "mapped"),
        createElseEdge("r", "b"),
        createErrorEdge("r", "sorry"),
        createElseEdge("b", "far"),
      ],
      { settings: { errorMessage: "Oops." } },
    ),
    { variables: { y: 1 } },
  );
  const texts = predictFixedLines(call.flow, call.getState(), call.environment).map(({ text }) => text);
  expect(texts).toEqual(["Wait.", "price?", "b?", "sorry.", "Again?", "Are you still there?", "Oops."]);
});
