import { expect, test } from "vitest";
import { buildExecutionTree } from "../../worker/agents/run/serialize.ts";
import {
  buildAgentDocument,
  buildAgentNode,
  buildParallelEdge,
  buildToolEdge,
  buildToolNode,
  containsText,
  getNodeStates,
} from "./documents.ts";
import { createHarness, createScriptedModel, throwToolError, waitForCondition, waitForever } from "./harness.ts";

const buildParentChildDocument = (mode: string, parent?: object, edge?: object) =>
  buildAgentDocument(
    [buildAgentNode("parent", parent), buildAgentNode("child", { system: "For {{ start.who }}" })],
    [buildParallelEdge("start", "parent"), buildToolEdge("parent", "child", { mode, ...edge })],
  );
const buildToolCallReply = (name: string, message = "Count") => ({
  calls: [[name, { message }]] as [string, unknown][],
});

test("exposes a sync child as a named tool that inherits the parent's scope and nests under it in the execution tree", async () => {
  const { start, modelRequests } = createHarness({
    parent: createScriptedModel(buildToolCallReply("counter"), { text: "Done." }),
    child: createScriptedModel({ text: "Forty" }),
  });
  const { waitForResult, execution } = start(
    buildParentChildDocument("sync", {}, { toolName: "counter", toolDescription: "Counts" }),
    {
      who: "Sam",
    },
  );
  expect((await waitForResult()).output.text).toBe("Done.");
  expect(modelRequests.parent![0]!.tools).toMatchObject([{ name: "counter", description: "Counts" }]);
  expect(modelRequests.child![0]).toMatchObject({ system: "For Sam", messages: [{ text: "Count" }] });
  expect(modelRequests.parent![1]!.messages.at(-1)).toMatchObject({ role: "tool", result: "Forty" });
  expect(buildExecutionTree(execution.state).at(-1)).toMatchObject({
    parentId: "parent",
    input: { message: "Count" },
    usage: { totalTokens: 15 },
  });
});

test("keeps a parent in the waiting state until its async child ends, and delivers the child's error", async () => {
  const childReply = Promise.withResolvers<never>();
  const { start, modelRequests } = createHarness({
    parent: createScriptedModel(buildToolCallReply("child"), { text: "Wait." }, { text: "Oh." }),
    child: () => childReply.promise,
  });
  const { getRecord, waitForResult } = start(buildParentChildDocument("async_inject"));
  await waitForCondition(() => getRecord().nodes.parent.state === "waiting");
  childReply.reject(new Error("out of paper"));
  expect(await waitForResult()).toMatchObject({ status: "completed", output: { text: "Oh." } });
  expect(containsText(modelRequests.parent![2]!.messages, "out of paper")).toBe(true);
});

test("delivers a message to a running async_bidir child instead of starting another", async () => {
  const parent = createScriptedModel(
    buildToolCallReply("child"),
    { text: "Wait." },
    buildToolCallReply("child", "Bay six"),
    { text: "Done." },
  );
  const { start, modelRequests } = createHarness({
    parent,
    child: (_, requestCount) =>
      requestCount === 1
        ? buildToolCallReply("ask_up", "Which bay?")
        : waitForCondition(() => modelRequests.parent!.length > 3).then(() => ({ text: "Forty" })),
  });
  const { waitForResult, execution } = start(buildParentChildDocument("async_bidir", {}, { replyToolName: "ask_up" }));
  expect((await waitForResult()).status).toBe("completed");
  expect(containsText(modelRequests.child!.at(-1)!.messages, "Bay six")).toBe(true);
  expect(buildExecutionTree(execution.state).filter(({ nodeId }) => nodeId === "child")).toHaveLength(1);
});

test("completes the run while a fire_forget child is active, and stop() cancels the child", async () => {
  const { waitForResult, getRecord, execution } = createHarness({
    parent: createScriptedModel(buildToolCallReply("child"), { text: "Sent." }),
    child: waitForever,
  }).start(buildParentChildDocument("fire_forget"));
  expect(await waitForResult()).toMatchObject({ status: "completed", nodes: { child: { state: "in_progress" } } });
  await execution.stop();
  expect(getRecord()).toMatchObject({ status: "completed", nodes: { child: { state: "stopped" } } });
});

test.each(["sync", "async_inject", "async_bidir", "handoff"])("stop() cancels a %s child", async (mode) => {
  const { start, modelRequests } = createHarness({
    parent: createScriptedModel(buildToolCallReply("child"), { text: "Wait." }),
    child: waitForever,
  });
  const { getRecord, execution } = start(buildParentChildDocument(mode));
  await waitForCondition(() => modelRequests.child!.length);
  await execution.stop();
  expect([getRecord().status, getNodeStates(getRecord())]).toEqual([
    "stopped",
    { start: "completed", parent: "stopped", child: "stopped" },
  ]);
  expect(modelRequests.child![0]!.signal.aborted).toBe(true);
});

test("stops an async child when its parent fails", async () => {
  const run = await createHarness({
    parent: (_, requestCount) => (requestCount > 1 ? throwToolError() : buildToolCallReply("child")),
    child: waitForever,
  }).run(buildParentChildDocument("async_inject"));
  expect([run.status, getNodeStates(run).child]).toEqual(["failed", "stopped"]);
});

test("runs a tool called in the same reply as a handoff, and passes its result to the target", async () => {
  const { run, modelRequests } = createHarness(
    {
      parent: createScriptedModel({
        calls: [
          ["child", {}],
          ["log", {}],
        ],
      }),
      child: createScriptedModel({ text: "Here." }),
    },
    { log: () => "ticket 9" },
  );
  const edges = [
    buildParallelEdge("start", "parent"),
    buildToolEdge("parent", "child", { mode: "handoff" }),
    buildToolEdge("parent", "log"),
  ];
  expect(
    (await run(buildAgentDocument([buildAgentNode("parent"), buildAgentNode("child"), buildToolNode("log")], edges)))
      .output.text,
  ).toBe("Here.");
  expect([modelRequests.parent!.length, containsText(modelRequests.child![0]!.messages, "ticket 9")]).toEqual([
    1,
    true,
  ]);
});

test("fails the run on the ninth handoff", async () => {
  const { run, modelRequests } = createHarness({
    a: createScriptedModel(buildToolCallReply("b")),
    b: createScriptedModel(buildToolCallReply("a")),
  });
  const edges = [
    buildParallelEdge("start", "a"),
    buildToolEdge("a", "b", { mode: "handoff" }),
    buildToolEdge("b", "a", { mode: "handoff" }),
  ];
  expect(await run(buildAgentDocument([buildAgentNode("a"), buildAgentNode("b")], edges))).toMatchObject({
    status: "failed",
    error: expect.stringContaining("8 handoffs"),
  });
  expect(modelRequests.a!.length + modelRequests.b!.length).toBe(9);
});

test("limits agent nesting depth to 8", async () => {
  const ids = Array.from({ length: 10 }, (_, index) => `a${index}`);
  const { run, modelRequests } = createHarness(
    Object.fromEntries(
      ids.map((id, index) => [id, createScriptedModel(buildToolCallReply(`a${index + 1}`), { text: "Up." })]),
    ),
  );
  await run(
    buildAgentDocument(
      ids.map((id) => buildAgentNode(id)),
      [buildParallelEdge("start", "a0"), ...ids.slice(1).map((id, index) => buildToolEdge(`a${index}`, id))],
    ),
  );
  expect([modelRequests.a9!.length, containsText(modelRequests.a8![1]!.messages, "maximum depth of 8")]).toEqual([
    0,
    true,
  ]);
});
