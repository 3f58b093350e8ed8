import { expect, test } from "vitest";
import {
  buildAgentDocument,
  buildHttpTool,
  buildParallelEdge,
  buildToolNode,
  containsText,
} from "../../agents/documents.ts";
import { waitUntil } from "../../support/wait-until.ts";
import { buildSingleAgentWorkflow, startAgentFixture } from "./fixture.ts";

const { app, models, waitForRunStatus } = await startAgentFixture();
const buildHttpWorkflow = (url: string, tool?: object) =>
  buildAgentDocument(
    [buildToolNode("pay", tool)],
    [buildParallelEdge("start", "pay")],
    [buildHttpTool("pay", { url })],
  );
const buildParentWorkflow = (workflowId: string, args = {}) =>
  buildAgentDocument(
    [buildToolNode("inner", { args })],
    [buildParallelEdge("start", "inner")],
    [{ name: "inner", type: "workflow", workflowId }],
  );
const waitForFirstRun = (workflowId: string) =>
  waitUntil(async () => (await app.ok("GET", `/runs?workflowId=${workflowId}`)).items[0]);
const decideApproval = async (runId: string, id: string, approve: boolean) =>
  (await app.send("POST", `/runs/${runId}/approvals/${id}`, { approve })).status;

test("an approval nested two levels deep blocks the outer run, pauses its timeout, and is decided once", async () => {
  const bank = app.script({ json: { paid: true } });
  const inner = await app.publish(buildHttpWorkflow(bank.url, { approval: true, args: { id: "9" } }));
  const { id, status, approvals } = await app.run(buildParentWorkflow(await app.publish(buildParentWorkflow(inner))));
  expect([status, approvals]).toMatchObject(["blocked", [{ nodeId: "inner", tool: "pay", args: { id: "9" } }]]);
  await app.abortDurableObject("RUN", id);
  expect([await decideApproval(id, approvals[0].id, true), await decideApproval(id, approvals[0].id, false)]).toEqual([
    200, 409,
  ]);
  expect([(await waitForRunStatus(id, "completed")).output, bank.requests.length]).toEqual([{ paid: true }, 1]);
  expect(await app.ok("GET", `/runs/${id}/events`)).toContain('"running":false');
});

test("a decision made on the nested run closes the outer run's approval", async () => {
  const inner = await app.publish(buildHttpWorkflow(app.script({ until: () => false }).url, { approval: true }));
  const { id, approvals } = await app.run(buildParentWorkflow(inner));
  const child = await app.ok("GET", `/runs/${(await waitForFirstRun(inner)).id}`);
  expect([
    await decideApproval(child.id, child.approvals[0].id, true),
    await decideApproval(id, approvals[0].id, false),
  ]).toEqual([200, 409]);
  expect((await waitForRunStatus(id, "in_progress")).approvals).toEqual([]);
  await app.ok("POST", `/runs/${id}/stop`);
});

test("returns a nested run's result after only the nested run restarts", async () => {
  const slow = app.script({ until: () => false }, { json: { found: true } });
  const inner = await app.publish(buildHttpWorkflow(slow.url));
  const outer = app.run(buildParentWorkflow(inner));
  await waitUntil(() => slow.requests.length);
  await app.abortDurableObject("RUN", (await waitForFirstRun(inner)).id);
  expect(await outer).toMatchObject({ status: "completed", output: { found: true } });
});

test("rejects a nested run that would deadlock on its parent's chat queue", async () => {
  const id = await app.publish(buildAgentDocument([], []));
  const relay = await app.publish(buildParentWorkflow(id, { chat_id: "{{ start.chat_id }}" }));
  await app.ok("PATCH", `/workflows/${id}`, { draft: buildParentWorkflow(relay, { chat_id: "{{ start.chat_id }}" }) });
  await app.ok("POST", `/workflows/${id}/publish`);
  expect((await app.run(id, { chat_id: "c" })).error).toContain("Remove chat_id");
});

test("shows an anonymous user the reply of an API-started run but not its input", async () => {
  const workflowId = await app.publish(buildSingleAgentWorkflow(models.script({ text: "It has shipped." })));
  const origin = "https://shop.example";
  await app.ok("PATCH", `/workflows/${workflowId}`, {
    sharing: { enabled: true, origins: [origin], maxConcurrent: 1, perMinute: 600 },
  });
  const chats = `/workflows/${workflowId}/chats`;
  const { token } = (await app.send("POST", `/public${chats}`, undefined, null, { origin })).body;
  const [{ id }] = (await app.ok("GET", chats)).items;
  await app.run(workflowId, { chat_id: id, margin: "PRIVATE" });
  const { body } = await app.send("GET", `/public${chats}/${token}/messages`, undefined, null, { origin });
  expect(body.items.map(({ text }: any) => text)).toEqual(["It has shipped."]);
  expect(containsText(await app.ok("GET", `${chats}/${id}/messages`), "PRIVATE")).toBe(true);
});

test("a Run object that was read before its run started persists the run across a restart", async () => {
  expect((await app.send("GET", "/runs/late")).status).toBe(404);
  await app.abortDurableObject("RUN", "late");
  const request = {
    id: "late",
    workflowId: await app.publish(buildAgentDocument([], [])),
    input: { n: 1 },
    trigger: "tool",
    depth: 0,
    wait: true,
  };
  await app.callDurableObject("RUN", "late", "invoke", request);
  await app.abortDurableObject("RUN", "late");
  expect(await app.ok("GET", "/runs/late")).toMatchObject({ status: "completed", output: { n: 1 } });
});
