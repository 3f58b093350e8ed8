import { expect, onTestFinished, test, vi } from "vitest";
import { buildToolDefinitions, invokeTool } from "../../worker/outbound/tools.ts";

const tool = { type: "workflow", name: "refund", workflowId: "w1" } as const;

function createToolInvoker(invoke = vi.fn(async (request: any): Promise<any> => ({ ok: true, value: request }))) {
  const env: any = { RUN: { getByName: () => ({ invoke }) } };
  return (overrides: object, signal?: AbortSignal): Promise<any> =>
    invokeTool(env, { tool, args: { id: 1 }, scope: {}, idempotencyKey: "k", ...overrides }, signal);
}

test("derives the same run ID for workflow tool calls with the same idempotencyKey", async () => {
  const callTool = createToolInvoker();
  const [first, repeated, other] = await Promise.all([
    callTool({}),
    callTool({}),
    callTool({ idempotencyKey: "other" }),
  ]);
  expect(first.value).toMatchObject({
    workflowId: "w1",
    input: { id: 1 },
    depth: 1,
    wait: true,
    id: repeated.value.id,
  });
  expect(other.value.id).not.toBe(first.value.id);
});

test("limits workflow nesting to a depth of 8", async () => {
  expect([(await createToolInvoker()({ depth: 7 })).ok, await createToolInvoker()({ depth: 8 })]).toMatchObject([
    true,
    { reason: "too-deep" },
  ]);
});

test('returns "stopped" on abort, and a failure when the run throws', async () => {
  const abortController = new AbortController();
  const callHangingTool = createToolInvoker(vi.fn(() => new Promise(() => abortController.abort())));
  expect(await callHangingTool({}, abortController.signal)).toMatchObject({ ok: false, reason: "stopped" });
  expect(await createToolInvoker(vi.fn().mockRejectedValue(new Error("reset")))({})).toMatchObject({
    ok: false,
    message: expect.stringContaining("reset"),
  });
});

test("times out a workflow tool after 10 s in a call, and only after the tool's timeoutMs in a run", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const invoke = vi.fn(() => new Promise(() => {}));
  const parent = { runId: "r", nodeRunId: "n", chats: [] };
  const reasons: unknown[] = [];
  for (const [index, overrides] of [{}, { parent, tool: { ...tool, timeoutMs: 60_000 } }, { parent }].entries()) {
    void createToolInvoker(invoke)(overrides).then(({ reason }) => (reasons[index] = reason));
  }
  await vi.waitFor(() => expect(invoke).toHaveBeenCalledTimes(3));
  await vi.advanceTimersByTimeAsync(10_000);
  expect(reasons).toEqual(["timeout"]);
  await vi.advanceTimersByTimeAsync(900_000);
  expect(reasons).toEqual(["timeout", "timeout"]);
});

test("coerces arguments to the schema when lossless, and rejects them otherwise", async () => {
  const parameters = {
    type: "object",
    properties: { id: { type: "string" }, n: { type: "integer" }, note: { type: "string" } },
    required: ["id"],
  };
  const callTool = (args: object) => createToolInvoker()({ tool: { ...tool, parameters }, args });
  expect((await callTool({ id: 7, n: "3", note: null })).value.input).toStrictEqual({ id: "7", n: 3 });
  expect(await callTool({ id: "a", n: "007" })).toMatchObject({
    reason: "bad-arguments",
    message: expect.stringContaining("args/n"),
  });
  expect(await callTool({})).toMatchObject({ reason: "bad-arguments", message: expect.stringContaining("id") });
});

test("assigns each tool a unique, valid function name", async () => {
  const names = ["find.order", "find order", `${"x".repeat(70)}a`, `${"x".repeat(70)}b`, "1st", "注文"];
  const definitions = await buildToolDefinitions(
    {} as any,
    names.map((name) => ({ ...tool, name })),
    {},
  );
  expect(definitions.map((definition) => definition.tool.name)).toEqual(names);
  expect(new Set(definitions.map(({ name }) => name).filter((name) => /^[A-Za-z_][\w-]{0,63}$/.test(name))).size).toBe(
    names.length,
  );
});
