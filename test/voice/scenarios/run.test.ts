import { expect, test } from "vitest";
import { compileFlow } from "../../../worker/voice/engine/flow.ts";
import { removeFingerprints, toReusableMocks } from "../../../worker/voice/scenarios/overrides.ts";
import { runScenario } from "../../../worker/voice/scenarios/run.ts";
import { scenarioSchema } from "../../../worker/voice/scenarios/scenario.ts";
import { snapshotScenario } from "../../../worker/voice/scenarios/snapshot.ts";
import { runSuite } from "../../../worker/voice/scenarios/suite.ts";
import { createElseEdge } from "../../support/edges.ts";
import {
  buildEndNode,
  buildGeneratedNode,
  buildPromptEdge,
  buildQuestionNode,
  buildVoiceDocument,
} from "../call/documents.ts";
import { buildBookingScenario, buildClinicDocument, cloneAndEdit, NOW } from "./clinic.ts";

const runTestScenario = (scenario: object, document = buildClinicDocument(), live?: any) =>
  runScenario(compileFlow(document), scenarioSchema.parse(scenario), { now: 0, live });

const AMBIGUOUS_TEXT = "my tooth has been killing me";

/** Creates a scenario with a recorded model decision for the first turn. */
async function createRecordedScenario() {
  const turns = [{ text: AMBIGUOUS_TEXT, answers: [{ edgeId: "wants" }] }, { text: "tomorrow" }];
  const tools = { look: [{ response: { slots: ["09:30"] } }] };
  return (
    await snapshotScenario(
      compileFlow(buildClinicDocument()),
      buildBookingScenario({ turns, tools, expect: undefined }),
    )
  ).scenario;
}

test("runSuite passes an authored scenario and reports uncovered nodes and edges", async () => {
  expect(await runSuite(buildClinicDocument(), [{ scenario: buildBookingScenario() }], { now: 0 })).toEqual({
    passed: 1,
    failed: 0,
    unsettled: 0,
    results: [{ name: "Books tomorrow", status: "passed", differences: [] }],
    coverage: {
      nodes: { covered: ["hello", "day", "look", "booked"], missed: ["desk", "sorry", "price"] },
      edges: { covered: ["wants", "has_day", "found"], missed: ["down", "nobody"] },
    },
  });
});

test("excludes turns from the first failure onward from coverage", async () => {
  const { coverage } = await runSuite(
    buildClinicDocument(),
    [{ scenario: buildBookingScenario({ tools: { look: { status: 503 } } }) }],
    {
      now: 0,
    },
  );
  expect(coverage.nodes.covered).toEqual(["hello", "day"]);
});

test("reports a path difference with its turn, node and edges, and omits later differences", async () => {
  const { differences } = await runTestScenario(buildBookingScenario({ tools: { look: { status: 503 } } }));
  expect(differences).toEqual([
    {
      turn: 2,
      kind: "path",
      message: "At look: expected a transition to booked; actual: a transition to desk.",
      nodeId: "look",
      edgeId: "down",
      expectedEdgeId: "found",
    },
  ]);
});

test.each([
  [{ variables: { time: "10:00" } }, 'Variable time: expected "10:00", actual "09:30".'],
  [{ variables: { time: null } }, 'Variable time: expected unset, actual "09:30".'],
  [{ variables: { constructor: 1 } }, "Variable constructor: expected 1, actual unset."],
  [{ outcome: null }, "Expected outcome none (call in progress), actual booked."],
  [{ node: "day" }, "Expected node day, actual booked."],
  [{ says: ["refund"] }, 'No fixed line contains "refund".'],
  [{ neverSays: ["WHICH DAY"] }, 'Agent line "Which day suits you?" contains the neverSays phrase "WHICH DAY".'],
  [{ path: ["hello", "day"] }, "At day: expected no transition; actual: a transition to look."],
])("reports a difference for the unmet expectation %j", async (expected, message) => {
  expect(await runTestScenario(buildBookingScenario({ expect: expected }))).toMatchObject({
    status: "failed",
    differences: [{ message }],
  });
});

test("fails when the call ends before the last turn, or an input is not allowed", async () => {
  const [extraTurnScenario, forbiddenInputScenario] = [
    buildBookingScenario({ turns: [...buildBookingScenario().turns, { text: "thanks" }] }),
    buildBookingScenario({ variables: { day: "" } }),
  ];
  expect((await runTestScenario(extraTurnScenario)).differences).toMatchObject([
    { message: "The call ended with outcome booked before turn 3." },
  ]);
  expect(await runTestScenario(forbiddenInputScenario)).toMatchObject({
    status: "failed",
    differences: [{ kind: "input" }],
  });
});

test("supports a busy transfer mock and silence events", async () => {
  const turns = [{ text: "an appointment" }, { text: "tomorrow" }];
  const busy = {
    tools: { look: { error: "timeout" } },
    transfers: { desk: "busy" },
    expect: { says: ["desk is busy"] },
  };
  const silent = { turns: Array(3).fill({ event: "silence" }), expect: { outcome: "silence", says: ["still there"] } };
  expect((await runTestScenario(buildBookingScenario({ turns, ...busy }))).status).toBe("passed");
  expect((await runTestScenario(buildBookingScenario(silent))).status).toBe("passed");
});

test("fails a request with an unset value without using its mock", async () => {
  const document = cloneAndEdit(buildClinicDocument(), ({ nodes }) => (nodes[2].request.query.at = "{{time}}"));
  expect((await runTestScenario(buildBookingScenario(), document)).turns[2]!.path).toEqual(["look", "desk"]);
});

test("reports unsettled for a turn that needs a model, unless model is false or a live classifier succeeds", async () => {
  const vague = buildBookingScenario({ turns: [{ text: AMBIGUOUS_TEXT }], expect: { node: "day" } });
  expect(await runTestScenario(vague)).toMatchObject({
    status: "unsettled",
    differences: [{ turn: 1, nodeId: "hello" }],
  });
  expect((await runTestScenario({ ...vague, model: false })).differences).toMatchObject([{ kind: "path" }]);
  expect((await runTestScenario(vague, buildClinicDocument(), () => async () => ({ edge: "wants" }))).status).toBe(
    "passed",
  );
  expect(
    (await runTestScenario(vague, buildClinicDocument(), () => () => Promise.reject(new Error("Down")))).status,
  ).toBe("unsettled");
});

test("records only decisions that the rules cannot reproduce, and ignores position and host changes", async () => {
  const scenario = await createRecordedScenario();
  expect(scenario.turns.map(({ answers }) => answers?.length)).toEqual([1, undefined]);
  const moved = cloneAndEdit(
    buildClinicDocument("https://staging.example.com/slots"),
    ({ nodes }) => (nodes[0].position = { x: 1, y: 2 }),
  );
  expect((await runTestScenario(scenario, moved)).status).toBe("passed");
});

test.each<[string, (document: any) => unknown]>([
  ["since the node's edges changed", ({ edges }) => (edges[0].condition = "Wants to cancel")],
  [
    "since the node's edges changed",
    ({ edges }) => edges.push({ from: "hello", to: "desk", type: "prompt", condition: "In pain" }),
  ],
  ["since the node's variables changed", ({ nodes }) => (nodes[0].extract = ["day"])],
  ["since the globals changed", ({ nodes }) => (nodes[6].global = { type: "prompt", condition: "Asks the price" })],
  ["request to look has changed", ({ nodes }) => (nodes[2].request.query.clinic = "north")],
])("invalidates a recording with the reason: %s", async (cause, edit) => {
  expect(
    await runTestScenario(await createRecordedScenario(), cloneAndEdit(buildClinicDocument(), edit)),
  ).toMatchObject({
    status: "unsettled",
    differences: [{ message: expect.stringContaining(cause) }],
  });
});

test("ignores a recorded decision when the text changes, and falls back to the rules", async () => {
  const reworded = cloneAndEdit(
    await createRecordedScenario(),
    ({ turns }) => (turns[0].text = "I never want to see you again"),
  );
  expect((await runTestScenario(reworded)).differences[0]!.message).toContain("the caller's words changed");
  const documentWithExample = cloneAndEdit(buildClinicDocument(), ({ edges }) =>
    edges[0].examples.push(AMBIGUOUS_TEXT),
  );
  expect((await runTestScenario(await createRecordedScenario(), documentWithExample)).status).toBe("passed");
});

test("removeFingerprints applies a stale recording", async () => {
  const scenario = await createRecordedScenario();
  const document = cloneAndEdit(buildClinicDocument(), ({ edges }) => (edges[0].condition = "Wants to be seen"));
  expect((await runTestScenario(removeFingerprints(scenario, 1), document)).status).toBe("passed");
});

test("toReusableMocks matches any request", async () => {
  const scenario = await createRecordedScenario();
  const turns = [{ text: "an appointment" }, { text: "Friday" }];
  expect((await runTestScenario(buildBookingScenario({ turns, tools: scenario.tools }))).status).toBe("unsettled");
  expect((await runTestScenario(buildBookingScenario({ turns, ...toReusableMocks(scenario) }))).status).toBe("passed");
});

test("reports a path difference after a line difference, even before an unmocked request", async () => {
  const document = cloneAndEdit(buildClinicDocument(), ({ nodes, edges }) => {
    nodes[0].firstMessage = "Hi.";
    nodes.push({ id: "other", type: "request", request: { url: "https://api.example.com/other" } });
    edges[1].to = "other";
  });
  expect((await runTestScenario(await createRecordedScenario(), document)).differences).toMatchObject([
    { turn: 0, kind: "line" },
    { turn: 2, kind: "path", edgeId: "has_day" },
  ]);
});

test("invalidates a conversation-scoped decision when an earlier turn or response changes", async () => {
  const document = buildVoiceDocument(
    [
      buildQuestionNode("hello", "How was your stay?"),
      { id: "look", type: "request", request: { url: "https://api.example.com/stay" } },
      { id: "judge", type: "condition" },
      buildEndNode("happy"),
      buildEndNode("sorry"),
    ],
    [
      createElseEdge("hello", "look"),
      createElseEdge("look", "judge"),
      buildPromptEdge("judge", "The stay went well", "happy", { id: "well" }),
      createElseEdge("judge", "sorry"),
    ],
  ) as any;
  const { scenario } = await snapshotScenario(compileFlow(document), {
    format: 1,
    name: "A good stay",
    now: NOW,
    tools: { look: [{ response: { complaints: 0 } }] },
    turns: [{ text: "we loved it", answers: [{ node: "judge", internal: true, edgeId: "well" }] }],
  });
  const buildInconclusiveResult = (cause: string) => ({
    status: "unsettled",
    differences: [{ message: expect.stringContaining(`since ${cause} changed`) }],
  });
  expect((await runTestScenario(scenario, document)).status).toBe("passed");
  const changedTurnScenario = cloneAndEdit(scenario, ({ turns }) => (turns[0].text = "it was dreadful"));
  expect(await runTestScenario(changedTurnScenario, document)).toMatchObject(
    buildInconclusiveResult("the caller's words"),
  );
  const changedResponseScenario = cloneAndEdit(scenario, ({ tools }) => (tools.look[0].response.complaints = 3));
  expect(await runTestScenario(changedResponseScenario, document)).toMatchObject(
    buildInconclusiveResult("the tools' responses"),
  );
});

test("sends a placeholder to a live classifier for a generated line with no recorded text", async () => {
  const document = cloneAndEdit(
    buildClinicDocument(),
    ({ nodes }) => (nodes[0] = buildGeneratedNode("hello", "Hello")),
  );
  const sentTexts: string[] = [];
  const live = (messages: { text: string }[]) => {
    sentTexts.push(...messages.map(({ text }) => text));
    return async () => ({ edge: "wants" });
  };
  await runTestScenario(buildBookingScenario({ opening: {}, turns: [{ text: AMBIGUOUS_TEXT }] }), document, live);
  expect(sentTexts).toEqual([expect.stringMatching(/\w/), AMBIGUOUS_TEXT]);
});
