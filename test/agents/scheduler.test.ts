import { setImmediate as tick } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { mergeOutputs } from "../../worker/agents/schedule.ts";
import { createErrorEdge } from "../support/edges.ts";
import {
  buildAgentDocument,
  buildConditionalEdge,
  buildMergeNode,
  buildParallelEdge,
  buildSwitchNode,
  buildToolNode,
  getNodeStates,
} from "./documents.ts";
import { createHarness, throwToolError, waitForCondition, waitForever } from "./harness.ts";

const TRUE_CONDITION = "{{ start.on }} is_true";
const FALSE_CONDITION = "{{ start.on }} is_false";
const buildStartEdges = (...ids: string[]) => ids.map((id) => buildParallelEdge("start", id));
const getToolNames = (invocations: { tool: { name: string } }[]) => invocations.map(({ tool }) => tool.name);

test("runs a node once when two Switch nodes both select it", async () => {
  const { run, toolInvocations } = createHarness();
  const edges = [
    ...buildStartEdges("a", "b"),
    buildConditionalEdge("a", "yes", "last"),
    buildConditionalEdge("b", "yes", "last"),
  ];
  await run(
    buildAgentDocument(
      [buildSwitchNode("a", TRUE_CONDITION), buildSwitchNode("b", TRUE_CONDITION), buildToolNode("last")],
      edges,
    ),
    { on: true },
  );
  expect(getToolNames(toolInvocations)).toEqual(["last"]);
});

test.each([true, false])("runs a join after a Switch for either branch (condition %s)", async (on) => {
  const edges = [
    ...buildStartEdges("route"),
    buildConditionalEdge("route", "yes", "a"),
    buildConditionalEdge("route", "else", "last"),
    buildParallelEdge("a", "last"),
  ];
  const run = await createHarness().run(
    buildAgentDocument([buildSwitchNode("route", TRUE_CONDITION), buildToolNode("a"), buildToolNode("last")], edges),
    { on },
  );
  expect(getNodeStates(run)).toMatchObject({ a: on ? "completed" : "skipped", last: "completed" });
});

test.each(["slow", "gate"])(
  "runs a join only after all incoming edges resolve, when %s resolves last",
  async (delayedTool) => {
    const deferred = Promise.withResolvers();
    const { start, toolInvocations } = createHarness({}, { [delayedTool]: () => deferred.promise });
    const edges = [
      ...buildStartEdges("slow", "gate"),
      buildParallelEdge("gate", "route"),
      buildConditionalEdge("route", "yes", "last"),
      buildParallelEdge("slow", "last"),
    ];
    const running = start(
      buildAgentDocument(
        [
          buildToolNode("slow"),
          buildToolNode("gate"),
          buildSwitchNode("route", FALSE_CONDITION),
          buildToolNode("last"),
        ],
        edges,
      ),
      { on: true },
    );
    await waitForCondition(
      () => Object.values(getNodeStates(running.getRecord())).filter((state) => state === "in_progress").length === 1,
    );
    expect(getToolNames(toolInvocations)).not.toContain("last");
    deferred.resolve({});
    expect(getNodeStates(await running.waitForResult()).last).toBe("completed");
  },
);

test("does not run a node on a skipped branch that feeds nested Merge nodes", async () => {
  const { run, toolInvocations } = createHarness();
  const edges = [
    ...buildStartEdges("route"),
    buildConditionalEdge("route", "yes", "a"),
    buildConditionalEdge("route", "else", "b"),
    buildParallelEdge("b", "inner"),
    buildParallelEdge("a", "outer"),
    buildParallelEdge("inner", "outer"),
  ];
  const result = await run(
    buildAgentDocument(
      [
        buildSwitchNode("route", TRUE_CONDITION),
        buildToolNode("a"),
        buildToolNode("b"),
        buildMergeNode("inner"),
        buildMergeNode("outer"),
      ],
      edges,
    ),
    {
      on: true,
    },
  );
  expect([getToolNames(toolInvocations), getNodeStates(result).inner, result.output]).toEqual([
    ["a"],
    "skipped",
    { a: true },
  ]);
});

test("fails a Merge on an unhandled upstream failure, and completes an independent branch", async () => {
  const edges = [
    ...buildStartEdges("bad", "good", "other"),
    buildParallelEdge("bad", "join"),
    buildParallelEdge("good", "join"),
  ];
  const run = await createHarness({}, { bad: throwToolError }).run(
    buildAgentDocument(
      [buildToolNode("bad"), buildToolNode("good"), buildToolNode("other"), buildMergeNode("join")],
      edges,
    ),
  );
  expect(run).toMatchObject({
    status: "failed",
    error: "bad: The server responded with status 400",
    output: { other: true },
  });
  expect(getNodeStates(run)).toMatchObject({ join: "failed", other: "completed" });
});

test("passes the error along an error edge to a fallback that feeds the same Merge", async () => {
  const edges = [
    ...buildStartEdges("bad"),
    buildParallelEdge("bad", "join"),
    createErrorEdge("bad", "rescue"),
    buildParallelEdge("rescue", "join"),
  ];
  const nodes = [
    buildToolNode("bad"),
    buildToolNode("rescue", { args: { why: "{{ input.error }}" } }),
    buildMergeNode("join"),
  ];
  const run = await createHarness({}, { bad: throwToolError, rescue: ({ args }) => args }).run(
    buildAgentDocument(nodes, edges),
  );
  expect(run).toMatchObject({
    status: "completed",
    output: { why: { node: "bad", message: "The server responded with status 400" } },
  });
});

test.each([
  ["auto", { n: [1, 2] }],
  ["collect", [{ n: 1 }, { n: 2 }]],
  ["first", { n: 1 }],
])("the %s strategy uses edge order, not completion order", async (strategy, output) => {
  const { run } = createHarness({}, { slow: () => tick({ n: 1 }), quick: () => ({ n: 2 }) });
  const edges = [
    ...buildStartEdges("quick", "slow"),
    buildParallelEdge("slow", "join"),
    buildParallelEdge("quick", "join"),
  ];
  expect(
    (
      await run(
        buildAgentDocument([buildToolNode("quick"), buildToolNode("slow"), buildMergeNode("join", strategy)], edges),
      )
    ).output,
  ).toEqual(output);
});

test("the first strategy skips a failed input and does not wait for later edges", async () => {
  const edges = [
    ...buildStartEdges("bad", "good", "slow"),
    ...["bad", "good", "slow"].map((id) => buildParallelEdge(id, "join")),
  ];
  const { getRecord } = createHarness({}, { bad: throwToolError, slow: waitForever }).start(
    buildAgentDocument(
      [buildToolNode("bad"), buildToolNode("good"), buildToolNode("slow"), buildMergeNode("join", "first")],
      edges,
    ),
  );
  await waitForCondition(() => getRecord().nodes.join.state !== "pending");
  expect(getRecord().nodes.join.output).toEqual({ good: true });
});

test("mergeOutputs merges nested objects, flattens arrays and treats __proto__ as an own key", () => {
  const values = [{ a: { x: 1 }, text: ["p", "q"] }, { a: { y: 2 }, text: "r" }, JSON.parse('{"__proto__":{"z":1}}')];
  expect(JSON.stringify(mergeOutputs(values))).toBe('{"a":{"x":1,"y":2},"text":["p","q","r"],"__proto__":{"z":1}}');
});

test("marks nodes that are unreachable from the selected Start as skipped", async () => {
  const nodes = [{ id: "other", type: "start" }, buildToolNode("a"), buildToolNode("b")];
  const document = buildAgentDocument(nodes, [
    ...buildStartEdges("a"),
    buildParallelEdge("a", "b"),
    buildParallelEdge("other", "b"),
  ]);
  const { getRecord, waitForResult } = createHarness().start(document, {}, { header: { start: "other" } });
  expect(getNodeStates(getRecord())).toMatchObject({ start: "skipped", a: "skipped" });
  expect((await waitForResult()).output).toEqual({ b: true });
});

test("resolves upstream outputs, input and mappings in templates, and does not evaluate tool output", async () => {
  const last = buildToolNode("last", {
    mappings: { who: "{{ start.name | upper }}" },
    args: { text: "{{ who }} {{ input.said }} {{ a.said }}" },
  });
  const { run } = createHarness({}, { a: () => ({ said: "{{ start.name }}" }), last: ({ args }) => args });
  const { output } = await run(
    buildAgentDocument([buildToolNode("a"), last], [...buildStartEdges("a"), buildParallelEdge("a", "last")]),
    { name: "sam" },
  );
  expect(output.text).toBe("SAM {{ start.name }} {{ start.name }}");
});

test("fails a chain of diamonds when the input exceeds the size limit", async () => {
  const ids = Array.from({ length: 40 }, (_, index) => `m${index}`);
  const edges = ids.flatMap((id, index) => [0, 1].map(() => buildParallelEdge(ids[index - 1] ?? "start", id)));
  const run = await createHarness().run(
    buildAgentDocument(
      ids.map((id) => buildMergeNode(id, "collect")),
      edges,
    ),
    { text: "x".repeat(1000) },
  );
  expect(run.error).toContain("exceeds the limit of 16 MB");
});

test("keeps the log size linear in the node count by omitting pass-through values", async () => {
  const ids = Array.from({ length: 1999 }, (_, index) => `m${index}`);
  const document = buildAgentDocument(
    ids.map((id) => buildMergeNode(id)),
    ids.map((id, index) => buildParallelEdge(ids[index - 1] ?? "start", id)),
  );
  const { waitForResult, commits } = createHarness().start(document, { text: "x".repeat(10_000) });
  expect((await waitForResult()).status).toBe("completed");
  expect(JSON.stringify(commits).length / ids.length).toBeLessThan(150);
});

test("runs each node at most once and leaves none pending, for random graphs, delays and failures", async () => {
  const nodeArbitrary = fc.record({
    kind: fc.constantFrom("tool", "tool", "switch", "auto", "first"),
    flag: fc.boolean(),
    ticks: fc.nat(4),
    parents: fc.array(fc.record({ pick: fc.nat(), kind: fc.constantFrom("yes", "yes", "else", "error") }), {
      maxLength: 3,
    }),
  });
  const property = fc.asyncProperty(
    fc.array(nodeArbitrary, { minLength: 1, maxLength: 20, size: "max" }),
    async (shapes) => {
      const nodes = shapes.map(({ kind, flag }, index) => {
        if (kind === "tool") return buildToolNode(`n${index}`);
        return kind === "switch"
          ? buildSwitchNode(`n${index}`, flag ? TRUE_CONDITION : FALSE_CONDITION)
          : buildMergeNode(`n${index}`, kind);
      });
      const edges: any[] = shapes.flatMap(({ parents }, index) =>
        parents.map(({ pick, kind }) => {
          const from = nodes[(pick % (index + 1)) - 1];
          if (from && kind === "error") return createErrorEdge(from.id, `n${index}`);
          return from?.type === "switch"
            ? buildConditionalEdge(from.id, kind, `n${index}`)
            : buildParallelEdge(from?.id ?? "start", `n${index}`);
        }),
      );
      const runMockTool = async ({ flag, ticks }: (typeof shapes)[number]) => {
        for (let remainingTicks = ticks; remainingTicks > 0; remainingTicks--) await tick();
        return flag && ticks % 2 ? throwToolError() : {};
      };
      const { start, toolInvocations } = createHarness(
        {},
        Object.fromEntries(shapes.map((shape, index) => [`n${index}`, () => runMockTool(shape)])),
      );
      const { waitForResult, execution } = start(buildAgentDocument(nodes, edges), { on: true });
      const run = await waitForResult();
      const states = getNodeStates(run);

      expect(new Set(getToolNames(toolInvocations)).size).toBe(toolInvocations.length);
      expect([execution.state.schedule.waiting.size, execution.state.active.size]).toEqual([0, 0]);
      const isTaken = ({ from, type, case: id }: any) =>
        type === "error"
          ? states[from] === "failed"
          : states[from] === "completed" && (!id || (id === "yes") === shapes[Number(from.slice(1))]!.flag);
      for (const { id, type } of nodes) {
        if (type !== "merge")
          expect(states[id] !== "skipped").toBe(edges.some((edge) => edge.to === id && isTaken(edge)));
      }
      const isHandled = (id: string) => edges.some(({ from, type }) => from === id && type === "error");
      expect(run.status).toBe(
        nodes.some(({ id }) => states[id] === "failed" && !isHandled(id)) ? "failed" : "completed",
      );
    },
  );
  await fc.assert(property, { seed: 20270103, numRuns: 300 });
});
