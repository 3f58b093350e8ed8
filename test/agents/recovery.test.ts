import { expect, test } from "vitest";
import type { RunEvent } from "../../worker/agents/run/events.ts";
import type { ModelRequest } from "../../worker/agents/run/services.ts";
import { isSettled } from "../../worker/agents/run/state.ts";
import {
  buildAgentDocument,
  buildAgentNode,
  buildHttpTool,
  buildMergeNode,
  buildParallelEdge,
  buildToolEdge,
  buildToolNode,
  containsText,
} from "./documents.ts";
import { createHarness } from "./harness.ts";

const hasReplied = ({ messages }: ModelRequest) => messages.some(({ role }) => role === "assistant");

/** Mock models whose reply depends only on the messages, so a repeated request gets the same reply. */
const models = {
  boss: (request: ModelRequest) =>
    hasReplied(request)
      ? { text: "Done." }
      : {
          calls: [
            ["look", {}],
            ["mail", {}],
            ["pay", {}],
            ["child", { message: "Count" }],
          ] as [string, unknown][],
        },
  child: () => ({ text: "Forty" }),
};

const buildDocument = (mode: string) =>
  buildAgentDocument(
    [
      buildAgentNode("boss", { memory: { id: "m" } }),
      buildAgentNode("child"),
      buildToolNode("look"),
      buildToolNode("mail"),
      buildToolNode("pay", { approval: true }),
      buildToolNode("side"),
      buildMergeNode("join"),
    ],
    [
      buildParallelEdge("start", "boss"),
      buildParallelEdge("start", "side"),
      buildParallelEdge("boss", "join"),
      buildParallelEdge("side", "join"),
      buildToolEdge("boss", "child", { mode }),
      ...["look", "mail", "pay"].map((id) => buildToolEdge("boss", id)),
    ],
    [buildHttpTool("mail", { method: "POST" }), buildHttpTool("pay", { method: "POST" })],
  );

async function runToCompletion(mode: string, stored: RunEvent[]) {
  const { start, ...harness } = createHarness(models);
  const { execution, waitForResult, getRecord, commits } = start(
    buildDocument(mode),
    {},
    { stored, header: { id: "run" } },
  );
  for (const { id } of (await waitForResult()).approvals) execution.decideApproval(id, true);
  await execution.waitUntil(() => isSettled(execution.state));
  return { ...harness, run: getRecord(), commits, events: execution.events };
}

test.each(["sync", "async_inject", "async_bidir", "fire_forget", "handoff"])(
  "resumes a run with a %s child from any commit without repeating completed steps",
  async (mode) => {
    const baseline = await runToCompletion(mode, []);
    expect(baseline.commits.length).toBeGreaterThan(8);
    for (let commitCount = 1; commitCount < baseline.commits.length; commitCount++) {
      const stored = baseline.commits.slice(0, commitCount).flat();
      const hasStoredEvent = (type: string, id: string, state?: string) =>
        stored.some((event: any) => event.type === type && event.nodeId === id && event.state === state);
      const { run, toolInvocations, modelRequests, events, memories } = await runToCompletion(mode, stored);
      const countInvocations = (name: string) => toolInvocations.filter(({ tool }) => tool.name === name).length;

      expect([run.status, run.output.text]).toEqual(["completed", baseline.run.output.text]);
      for (const name of ["look", "side"])
        expect(countInvocations(name)).toBe(hasStoredEvent("node", name, "completed") ? 0 : 1);
      for (const name of ["mail", "pay"]) {
        expect(countInvocations(name)).toBe(hasStoredEvent("sending", name) ? 0 : 1);
        expect(containsText(run.nodes[name], "outcome unknown")).toBe(
          hasStoredEvent("sending", name) && !hasStoredEvent("node", name, "completed"),
        );
      }
      expect(modelRequests.child).toHaveLength(hasStoredEvent("reply", "child") ? 0 : 1);
      expect(events.filter(({ type }) => type === "approval")).toHaveLength(1);
      expect(events.filter(({ type }) => type === "message")).toHaveLength(mode.startsWith("async") ? 1 : 0);
      expect(memories.get("boss:m")?.size ?? 0).toBeLessThan(2);
      for (const { idempotencyKey } of toolInvocations) expect(idempotencyKey).toMatch(/^run:/);
    }
  },
);

test("completes a stop that a restart interrupted", async () => {
  const first = createHarness(models).start(buildDocument("sync"));
  await first.waitForResult();
  await first.execution.stop();
  const haltCommitIndex = first.commits.findIndex((events) => events.some(({ type }) => type === "halt"));
  const { execution, getRecord } = createHarness(models).start(
    buildDocument("sync"),
    {},
    { stored: first.commits.slice(0, haltCommitIndex + 1).flat() },
  );
  await execution.waitUntil(() => isSettled(execution.state));
  expect(getRecord()).toMatchObject({ status: "stopped", approvals: [], nodes: { pay: { state: "stopped" } } });
});
