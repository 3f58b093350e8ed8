import { expect, test } from "vitest";
import { createErrorEdge } from "../support/edges.ts";
import {
  buildAgentDocument,
  buildAgentNode,
  buildHttpTool,
  buildParallelEdge,
  buildToolEdge,
  buildToolNode,
  containsText,
  getNodeStates,
} from "./documents.ts";
import { createHarness, createScriptedModel, throwToolError, waitForCondition, waitForever } from "./harness.ts";

const buildDocument = (overrides?: object, tool?: object, settings?: object) =>
  buildAgentDocument(
    [buildAgentNode("helper", overrides), buildToolNode("pay", tool)],
    [buildParallelEdge("start", "helper"), buildToolEdge("helper", "pay")],
    [buildHttpTool("pay", { method: "POST" })],
    settings,
  );
const createPaymentModels = () => ({
  helper: createScriptedModel({ calls: [["pay", { id: "1" }]] }, { text: "Done." }),
});
const memory = { id: "{{ start.chat_id }}" };

test.each([
  [{ text: "Hello" }, "Hello"],
  [{ text: ["One", "Two"] }, "One\n\nTwo"],
  [{ order: 7 }, '{"order":7}'],
])("converts the input %j to the user message %j", async (input, text) => {
  const { run, modelRequests } = createHarness({ helper: createScriptedModel({ text: "Hi" }) });
  await run(buildDocument(), input);
  expect(modelRequests.helper![0]!.messages).toMatchObject([{ role: "user", text }]);
});

test("runs the tool calls of one reply in parallel and lists them in the output", async () => {
  const model = createScriptedModel(
    {
      calls: [
        ["pay", { id: "1" }],
        ["pay", { id: "2" }],
      ],
    },
    { text: "Done." },
  );
  const { run, toolInvocations } = createHarness(
    { helper: model },
    { pay: ({ args }) => waitForCondition(() => toolInvocations.length === 2).then(() => args.id) },
  );
  expect((await run(buildDocument())).output).toMatchObject({
    text: "Done.",
    iterations: 1,
    toolCalls: [
      { name: "pay", result: "1" },
      { name: "pay", result: "2" },
    ],
    usage: { totalTokens: 30 },
  });
  expect(new Set(toolInvocations.map(({ idempotencyKey }) => idempotencyKey)).size).toBe(2);
});

test("applies toolChoice to the first round only, and disables tools at maxIterations", async () => {
  const { run, modelRequests, toolInvocations } = createHarness({
    helper: createScriptedModel({ text: "More.", calls: [["pay", {}]] }),
  });
  const { output } = await run(buildDocument({ toolChoice: "pay", maxIterations: 2 }));
  expect(modelRequests.helper!.map(({ toolChoice }) => toolChoice)).toEqual([{ name: "pay" }, "auto", "none"]);
  expect([output.limitReached, toolInvocations.length]).toEqual([true, 2]);
});

test.each<[string, unknown, string]>([
  ["pay", {}, "status 400"],
  ["missing", {}, "Unknown tool"],
  ["pay", "{broken", "must be a JSON object"],
])(
  "returns a failed call of %s with %j to the model, or fails the node if onToolError is fail",
  async (name, args, message) => {
    const createFailingHarness = () =>
      createHarness(
        { helper: createScriptedModel({ calls: [[name, args]] }, { text: "Sorry." }) },
        { pay: throwToolError },
      );
    const lenient = createFailingHarness();
    expect((await lenient.run(buildDocument())).status).toBe("completed");
    expect(containsText(lenient.modelRequests.helper![1]!.messages, message)).toBe(true);
    expect((await createFailingHarness().run(buildDocument({ onToolError: "fail" }))).nodes.helper.error).toContain(
      message,
    );
  },
);

test("omits an argument set in node.args from the tool schema and overrides the model's value", async () => {
  const { run, modelRequests, toolInvocations } = createHarness(createPaymentModels());
  await run(buildDocument({}, { args: { id: "{{ start.account }}" } }), { account: "mine" });
  expect([modelRequests.helper![0]!.tools[0]!.parameters.properties, toolInvocations[0]!.args]).toEqual([
    {},
    { id: "mine" },
  ]);
});

test("sanitizes long and dotted tool names to unique names that resolve to the original tools", async () => {
  const names = [`shop.${"x".repeat(70)}.one`, `shop.${"x".repeat(70)}.two`];
  const nodes = [
    buildAgentNode("helper"),
    buildToolNode("a", { tool: names[0] }),
    buildToolNode("b", { tool: names[1] }),
  ];
  const { run, modelRequests, toolInvocations } = createHarness({
    helper: ({ tools }, count) => (count > 1 ? {} : { calls: [[tools[1]!.name, {}]] }),
  });
  await run(
    buildAgentDocument(nodes, [
      buildParallelEdge("start", "helper"),
      buildToolEdge("helper", "a"),
      buildToolEdge("helper", "b"),
    ]),
  );
  expect(new Set(modelRequests.helper![0]!.tools.map(({ name }) => /^[\w-]{1,64}$/.exec(name)![0])).size).toBe(2);
  expect(toolInvocations[0]!.tool.name).toBe(names[1]);
});

test("validates the reply against the output schema", async () => {
  const output = { type: "object", properties: { n: { type: "number" } }, required: ["n"] };
  const runWithReply = (text: string) =>
    createHarness({ helper: createScriptedModel({ text }) }).run(buildDocument({ output }));
  expect((await runWithReply('```json\n{"n": 4}\n```')).output.data).toEqual({ n: 4 });
  expect((await runWithReply('{"n": "four"}')).error).toContain("answer/n");
  expect((await runWithReply("Four")).error).toContain("not valid JSON");
});

test("stores no memory when memory.id renders empty, and always includes predefined messages", async () => {
  const { run, modelRequests, memories } = createHarness({ helper: createScriptedModel({ text: "Noted." }) });
  const document = buildDocument({ memory: { ...memory, messages: [{ role: "user", content: "Be terse" }] } });
  await run(document, { text: "teal" });
  await run(document, { text: "again" });
  expect([modelRequests.helper![1]!.messages.map(({ text }: any) => text), memories.size]).toEqual([
    ["Be terse", "again"],
    0,
  ]);
});

test.each(["stop", "timeout"])("stores a valid message history after a %s during a tool call", async (cause) => {
  const { start, run, modelRequests, toolInvocations, clock } = createHarness(createPaymentModels(), {
    pay: waitForever,
  });
  const first = start(buildDocument({ memory }), { text: "Pay", chat_id: "c" });
  await waitForCondition(() => toolInvocations.length);
  clock.now += 900_000;
  if (cause === "stop") await first.execution.stop();
  else first.execution.processTimeouts();
  const expectedStatus = cause === "stop" ? "stopped" : "failed";
  expect(await first.waitForResult()).toMatchObject({
    status: expectedStatus,
    nodes: { helper: { state: expectedStatus }, pay: { state: expectedStatus } },
  });
  expect((await run(buildDocument({ memory }), { text: "Well?", chat_id: "c" })).status).toBe("completed");
  expect(modelRequests.helper![1]!.messages[2]).toMatchObject({
    role: "tool",
    ok: false,
    result: expect.stringContaining("outcome unknown"),
  });
});

test("decides the approvals of two blocked tool calls independently", async () => {
  const { start, toolInvocations, modelRequests } = createHarness({
    helper: createScriptedModel(
      {
        calls: [
          ["pay", { id: "1" }],
          ["pay", { id: "2" }],
        ],
      },
      { text: "Done." },
    ),
  });
  const { execution, waitForResult } = start(buildDocument({}, { approval: true }));
  const blocked = await waitForResult();
  expect(getNodeStates(blocked)).toMatchObject({ helper: "blocked", pay: "blocked" });
  const [first, second] = blocked.approvals;
  expect([execution.decideApproval(second.id, true), execution.decideApproval(second.id, false)]).toEqual([
    "decided",
    "closed",
  ]);
  expect((await waitForResult()).approvals).toEqual([first]);
  execution.decideApproval(first.id, false);
  expect((await waitForResult()).status).toBe("completed");
  expect(toolInvocations.map(({ args }) => args)).toEqual([{ id: "2" }]);
  expect(modelRequests.helper![1]!.messages.slice(2)).toMatchObject([{ ok: false }, { ok: true }]);
});

test.each([true, false])("follows only the success edge or only the error edge when approve is %s", async (approve) => {
  const nodes = [buildToolNode("pay", { approval: true }), buildToolNode("after"), buildToolNode("rescue")];
  const { execution, waitForResult } = createHarness().start(
    buildAgentDocument(nodes, [
      buildParallelEdge("start", "pay"),
      buildParallelEdge("pay", "after"),
      createErrorEdge("pay", "rescue"),
    ]),
  );
  execution.decideApproval((await waitForResult()).approvals[0].id, approve);
  expect((await waitForResult()).output).toEqual(approve ? { after: true } : { rescue: true });
});

test.each<[string | null, unknown, number]>([
  ["c", true, 300],
  [null, true, 604_800],
  ["c", { timeoutSeconds: 5000 }, 5000],
])(
  "with chatId %s, expires the approval %j after %i s without counting toward the run timeout",
  async (chatId, approval, seconds) => {
    const { start, clock, toolInvocations } = createHarness(createPaymentModels());
    const { execution, waitForResult } = start(
      buildDocument({}, { approval }, { timeoutSeconds: 10 }),
      {},
      { header: { chatId } },
    );
    await waitForResult();
    clock.now += seconds * 1000 - 1;
    execution.processTimeouts();
    expect((await waitForResult()).status).toBe("blocked");
    clock.now += 1;
    execution.processTimeouts();
    expect([(await waitForResult()).status, toolInvocations]).toEqual(["completed", []]);
  },
);

test("rejects invalid arguments before requesting approval", async () => {
  const { run } = createHarness({ helper: createScriptedModel({ calls: [["pay", { id: [] }]] }, { text: "Sorry." }) });
  expect((await run(buildDocument({}, { approval: true }))).nodes.pay.error).toContain("args/id");
});
