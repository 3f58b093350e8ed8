import { describe, expect, test } from "vitest";
import { DEFAULT_SETTINGS } from "../../../worker/voice/document.ts";
import { expectsSensitiveInput } from "../../../worker/voice/engine/decision-request.ts";
import { redactSensitiveVariables } from "../../../worker/voice/engine/sensitive-variables.ts";
import { MASK } from "../../../worker/voice/engine/trace.ts";
import { createElseEdge, createErrorEdge } from "../../support/edges.ts";
import {
  buildCollectorNode,
  buildEndNode,
  buildEquationEdge,
  buildPromptEdge,
  buildPromptNode,
  buildQuestionNode,
  buildSetNode,
  buildVariable,
  buildVoiceDocument,
} from "./documents.ts";
import { startTestCall } from "./harness.ts";

describe("a conversation node", () => {
  const getEntryAndRepromptTexts = (node: object, hasModel: boolean) => {
    const call = startTestCall(buildVoiceDocument([], [{ id: "a", type: "conversation", ...node }], []), { hasModel });
    return [...call.opening.spokenTexts, ...call.sendValues({}).spokenTexts];
  };

  test.each([
    [{ firstMessage: "Hi.", prompt: "Chat." }, true, ["Hi.", "[Chat.]"]],
    [{ prompt: "Chat.", reprompt: "Well?" }, true, ["[Chat.]", "[Chat.]"]],
    [{ firstMessage: "Hi.", reprompt: "Well?" }, true, ["Hi.", "Well?"]],
    [{ firstMessage: "Hi.", prompt: "Chat.", reprompt: "Well?" }, false, ["Hi.", "Well?"]],
    [{ firstMessage: "Hi.", prompt: "Chat." }, false, ["Hi.", "Hi."]],
    [{ firstMessage: " ", prompt: "Chat." }, true, ["[Chat.]", "[Chat.]"]],
  ])("node %j with hasModel %s emits the entry and reprompt lines %j", (node, hasModel, spokenTexts) => {
    expect(getEntryAndRepromptTexts(node, hasModel)).toEqual(spokenTexts);
  });

  test("emits a needs-model notice that names the environment variable when it has no fixed line", () => {
    const { opening } = startTestCall(buildVoiceDocument([], [buildPromptNode("a")], []));
    expect(opening).toMatchObject({
      spokenTexts: [expect.stringContaining("OPENAI_API_KEY")],
      notices: ["needs-model"],
      state: { phase: "caller" },
    });
  });

  test("generates from the Global Prompt and the node's prompt and tools, without edge conditions", () => {
    const tools = ["mine", "theirs"].map((name) => ({ type: "http", name }));
    const document = buildVoiceDocument(
      [],
      [buildPromptNode("a", { tools: ["theirs"] }), buildPromptNode("b", { tools: ["mine"] }), buildEndNode("e")],
      [buildPromptEdge("a", "b"), buildPromptEdge("b", "e")],
      { tools, settings: { globalPrompt: "Be kind." } },
    );
    const { lines } = startTestCall(document, { hasModel: true }).sendTurn("b", { edgeId: "b" });
    expect(lines).toMatchObject([
      { nodeId: "b", instructions: "Be kind.\n\nDo b.", tools: [{ name: "mine" }], isPrompt: true },
    ]);
  });

  test("applies a templated language to prompts and decision requests", () => {
    const document = buildVoiceDocument(
      [buildVariable("tongue", "string")],
      [buildPromptNode("a", { extract: ["tongue"] })],
      [],
      {
        settings: { language: "{{ tongue }}" },
      },
    );
    const call = startTestCall(document, { hasModel: true });
    expect(call.opening.spokenTexts).toEqual(["[Do a.]"]);
    expect(call.sendValues({ tongue: "Spanish" }).spokenTexts).toEqual([
      "[Speak only in this language: Spanish.\n\nDo a.]",
    ]);
    expect(call.getDecisionRequest().locale.language).toBe("Spanish");
  });

  test("speaks and transitions with wait: false unless a required variable is unset", () => {
    const buildDocument = (overrides: object) =>
      buildVoiceDocument(
        [buildVariable("x", "integer")],
        [buildQuestionNode("a", { wait: false, ...overrides }), buildEndNode("e")],
        [createElseEdge("a", "e")],
      );
    expect(startTestCall(buildDocument({})).opening).toMatchObject({ path: ["a", "e"], spokenTexts: ["a?", "e."] });
    const call = startTestCall(buildDocument({ require: ["x"] }));
    expect(call.opening.path).toEqual(["a"]);
    expect(call.sendValues({ x: 1 }).outcome).toBe("e");
  });

  test("disables barge-in for bargeIn: false and for end nodes", () => {
    const call = startTestCall(
      buildVoiceDocument(
        [],
        [buildQuestionNode("a", { bargeIn: false }), buildQuestionNode("b"), buildEndNode("e")],
        [createElseEdge("a", "b"), createElseEdge("b", "e")],
      ),
    );
    expect([call.opening, call.sendValues({}), call.sendValues({})].map(({ lines }) => lines[0].bargeIn)).toEqual([
      false,
      true,
      false,
    ]);
  });
});

describe("fixed lines", () => {
  test("verbalizes dates, times and digits in ttsText, and leaves text unchanged", () => {
    const variables = { day: "2027-03-09", code: "042", slot: { time: "15:30" } };
    const document = buildVoiceDocument(
      [buildVariable("day", "date"), buildVariable("code", "digits"), buildVariable("slot", "json")],
      [buildEndNode("e", "{{day}}, {{slot.time}}, {{code}}")],
      [],
    );
    expect(startTestCall(document, { variables }).opening.lines).toMatchObject([
      { text: "2027-03-09, 15:30, 042", ttsText: "Tuesday, March 9th, 3:30 PM, 0 4 2", isCacheable: false },
    ]);
  });

  test("marks a line without call data as cacheable", () => {
    expect(startTestCall(buildVoiceDocument([], [buildEndNode("e")], [])).opening.lines[0].isCacheable).toBe(true);
  });

  test("skips a line that renders as blank", () => {
    expect(
      startTestCall(buildVoiceDocument([buildVariable("x", "string")], [buildEndNode("e", " {{x}} ")], [])).opening,
    ).toMatchObject({
      spokenTexts: [],
      outcome: "e",
    });
  });

  test("treats an invalid template or equation as a node failure", () => {
    const invalidNodes = [buildQuestionNode("a", { firstMessage: "{{ x" }), buildEndNode("sorry", "{{error.reason}}")];
    expect(
      startTestCall(buildVoiceDocument([], invalidNodes, [createErrorEdge("a", "sorry")])).opening.spokenTexts,
    ).toEqual(["bad-template"]);
    expect(
      startTestCall(buildVoiceDocument([], invalidNodes, [], { settings: { errorMessage: "{% if" } })).opening,
    ).toMatchObject({
      spokenTexts: [DEFAULT_SETTINGS.errorMessage],
      outcome: "error",
    });
    expect(
      startTestCall(
        buildVoiceDocument(
          [],
          [buildQuestionNode("a"), buildEndNode("e")],
          [buildEquationEdge("a", "1 >", "e"), createElseEdge("a", "e")],
        ),
      ).sendValues({}).outcome,
    ).toBe("error");
  });

  test("ends with outcome error, without throwing, for a missing start, missing node or invalid time zone", () => {
    const drafts = [
      buildVoiceDocument([], [buildQuestionNode("a")], [], { start: undefined }),
      buildVoiceDocument([], [buildSetNode("s", {})], [createElseEdge("s", "gone")]),
      buildVoiceDocument([], [buildQuestionNode("a")], [], { settings: { timezone: "Mars/Base" } }),
    ];
    for (const draft of drafts)
      expect(startTestCall(draft).opening).toMatchObject({
        spokenTexts: [DEFAULT_SETTINGS.errorMessage],
        outcome: "error",
      });
  });
});

describe("call termination", () => {
  test("speaks an end node's message before ending, with the default outcome completed", () => {
    const { effects } = startTestCall(buildVoiceDocument([], [{ id: "e", type: "end", message: "Bye." }], [])).opening;
    expect(effects.slice(2)).toMatchObject([{ type: "say" }, { type: "end", outcome: "completed" }]);
  });

  test("generates an end node's line from prompt when it has no message", () => {
    const document = buildVoiceDocument([], [{ id: "e", type: "end", prompt: "Say bye." }], []);
    expect(startTestCall(document, { hasModel: true }).opening).toMatchObject({
      spokenTexts: ["[Say bye.]"],
      outcome: "completed",
    });
    expect(startTestCall(document).opening).toMatchObject({ notices: ["needs-model"], outcome: "completed" });
  });

  test("ends after two silence reminders, and resets the reminder count on a user turn", () => {
    const call = startTestCall(buildVoiceDocument([], [buildQuestionNode("a")], []));
    call.sendEvent({ type: "silence" });
    call.sendValues({});
    const turns = [1, 2, 3].map(() => call.sendEvent({ type: "silence" }));
    expect(turns.map(({ spokenTexts, outcome }) => outcome ?? spokenTexts.join(" "))).toEqual([
      "Are you still there? a?",
      "Are you still there? a?",
      "silence",
    ]);
  });

  test("applies silence.reminders and silence.message", () => {
    const call = startTestCall(
      buildVoiceDocument([], [buildQuestionNode("a")], [], {
        settings: { silence: { reminders: 1, message: "Hello?" } },
      }),
    );
    expect([call.sendEvent({ type: "silence" }).spokenTexts[0], call.sendEvent({ type: "silence" }).outcome]).toEqual([
      "Hello?",
      "silence",
    ]);
  });

  test("reprompts on a repeat event without incrementing turn", () => {
    expect(
      startTestCall(buildVoiceDocument([], [buildQuestionNode("a")], [])).sendEvent({ type: "repeat" }),
    ).toMatchObject({
      spokenTexts: ["a?"],
      state: { turn: 0 },
    });
  });

  test("ignores an event in the wrong phase or after the call has ended", () => {
    const call = startTestCall(buildVoiceDocument([], [buildQuestionNode("a")], []));
    expect(call.sendEvent({ type: "transferred", result: { ok: true } }).state).toBe(call.opening.state);
    expect(call.sendEvent({ type: "failed", message: "The provider dropped" }).outcome).toBe("error");
    expect([call.sendValues({}).effects, call.sendEvent({ type: "failed", message: "Again" }).effects]).toEqual([
      [],
      [],
    ]);
  });
});

describe("sensitive values", () => {
  const document = buildVoiceDocument(
    [
      buildVariable("pin", "digits", { sensitive: true }),
      buildVariable("copy", "string"),
      buildVariable("again", "string"),
      buildVariable("open", "string"),
    ],
    [
      buildCollectorNode("get", "pin"),
      buildSetNode("s", { copy: "PIN {{ pin }}", again: "{{ copy }}", open: "yes" }),
      buildEndNode("e", "It is {{again}}."),
    ],
    [buildEquationEdge("get", "{{pin}} exists", "s"), createElseEdge("s", "e")],
  );

  test("redacts sensitive and derived values from traces, and flags the lines that contain them", () => {
    const call = startTestCall(document);
    expect(expectsSensitiveInput(call.flow, call.getState())).toBe(true);
    const turns = [call.opening, call.sendValues({ pin: "4821" }), call.sendTurn("yes", { confirmed: true })];
    expect(JSON.stringify(turns.map(({ traces }) => traces))).not.toContain("4821");
    expect(turns.map(({ lines }) => lines[0].sensitive)).toEqual([undefined, true, true]);
    expect(turns[2]!.spokenTexts).toEqual(["It is PIN 4821."]);
    expect(redactSensitiveVariables(call.flow, call.getState().variables)).toEqual({
      pin: MASK,
      copy: MASK,
      again: MASK,
      open: "yes",
    });
  });
});
