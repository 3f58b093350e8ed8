import { expect, onTestFinished, test } from "vitest";
import {
  buildAgentDocument,
  buildAgentNode,
  buildHttpTool,
  buildMergeNode,
  buildParallelEdge,
  buildToolEdge,
  buildToolNode,
  containsText,
  getNodeStates,
} from "../../agents/documents.ts";
import { startMcpServer } from "../../outbound/mcp-server.ts";
import { waitUntil } from "../../support/wait-until.ts";
import { buildSingleAgentWorkflow, buildToolAgentWorkflow, startAgentFixture } from "./fixture.ts";

const { app, models, waitForRunStatus, subscribeToEvents } = await startAgentFixture();
const minimalWorkflow = buildAgentDocument([buildMergeNode("last")], [buildParallelEdge("start", "last")]);
const buildHttpWorkflow = (url: string, tool?: object, settings?: object) =>
  buildAgentDocument(
    [buildToolNode("a", tool)],
    [buildParallelEdge("start", "a")],
    [buildHttpTool("a", { url })],
    settings,
  );
const buildParentWorkflow = (workflowId: string) =>
  buildAgentDocument(
    [buildToolNode("inner", { args: { n: 2 } })],
    [buildParallelEdge("start", "inner")],
    [{ name: "inner", type: "workflow", workflowId }],
  );

test("rejects an invalid start request with a specific error code", async () => {
  const draft = {
    ...minimalWorkflow,
    nodes: [{ id: "start", type: "start", inputs: { type: "object", required: ["n"] } }, buildMergeNode("last")],
  };
  const { id } = await app.ok("POST", "/workflows", { name: "Draft", draft });
  const tryStartRun = async (body: object) => {
    const response = await app.send("POST", `/workflows/${id}/runs`, body);
    return [response.status, response.body.error?.code];
  };
  expect(await tryStartRun({ input: { n: 1 } })).toEqual([409, "disabled"]);
  expect(await tryStartRun({ input: { n: 1 }, draft: true })).toEqual([201, undefined]);
  expect(await tryStartRun({ input: {}, draft: true })).toEqual([400, "bad-input"]);
  expect(await tryStartRun({ input: { n: 1 }, draft: true, start: "last" })).toEqual([400, "unknown-start"]);
  expect(await tryStartRun({ input: { n: "x".repeat(1_100_000) }, draft: true })).toEqual([413, "too-large"]);
  expect(
    await tryStartRun({ input: { n: JSON.parse(`${"[".repeat(2000)}${"]".repeat(2000)}`) }, draft: true }),
  ).toEqual([400, "malformed"]);
  await app.ok("PATCH", `/workflows/${id}`, { draft: buildAgentDocument([buildAgentNode("a", { model: "" })], []) });
  expect(await tryStartRun({ draft: true })).toEqual([422, "invalid"]);
  expect((await app.send("GET", "/runs/none")).status).toBe(404);
});

test("fails an Agent node with the name of the missing API key variable", async () => {
  expect((await app.run(buildSingleAgentWorkflow({ model: "anthropic/claude" }))).nodes.helper.error).toContain(
    "ANTHROPIC_API_KEY",
  );
});

test("persists a result near the size limit across a restart, and fails the node above the limit", async () => {
  const large = "🙂\u0001".repeat(200_000);
  const { id } = await app.run(buildHttpWorkflow(app.script({ text: large }).url), { chat_id: "large" });
  await app.abortDurableObject("RUN", id);
  expect((await app.ok("GET", `/runs/${id}`)).output === large).toBe(true);
  expect((await app.run(buildHttpWorkflow(app.script({ text: "x".repeat(1_100_000) }).url))).nodes.a.error).toContain(
    "1 MB",
  );
});

test("returns a large value untruncated as the run's output and for a single node run", async () => {
  const ids = Array.from({ length: 500 }, (_, index) => `m${index}`);
  const text = "x".repeat(900_000);
  const run = await app.run(
    buildAgentDocument(
      ids.map((id) => buildMergeNode(id)),
      ids.map((id, index) => buildParallelEdge(ids[index - 1] ?? "start", id)),
    ),
    { text },
  );
  expect([run.output.text.length, run.nodes.m400]).toEqual([text.length, { state: "completed", omitted: true }]);
  expect((await app.ok("GET", `/runs/${run.id}/tree`)).items).toHaveLength(501);
  expect((await app.ok("GET", `/runs/${run.id}/tree/m400`)).output.text).toHaveLength(text.length);
});

test("tags parallel agents' deltas with nodeRunId, and resumes and closes the stream", async () => {
  let isSubscribed = false;
  const [a, b] = ["One two three", "Four five six"].map(
    (text) => models.script({ text, until: () => isSubscribed }).model,
  );
  const document = buildAgentDocument(
    [buildAgentNode("a", { model: a }), buildAgentNode("b", { model: b })],
    [buildParallelEdge("start", "a"), buildParallelEdge("start", "b")],
  );
  const { id } = await app.run(document, {}, { wait: false });
  const { events, ended } = await subscribeToEvents(`/runs/${id}/events`);
  isSubscribed = true;
  expect(await ended).toBe("closed");
  const getDeltas = (nodeRunId: string) =>
    events.filter((event) => event.type === "delta" && event.nodeRunId === nodeRunId).map(({ text }) => text);
  expect([getDeltas("a").join(""), getDeltas("b").join("")]).toEqual(["One two three", "Four five six"]);
  expect(events.map(({ sequence }) => sequence)).toEqual(events.map((_, index) => index + 1));
  const resumed = await subscribeToEvents(`/runs/${id}/events`, {
    authorization: `Bearer ${app.token}`,
    "last-event-id": "5",
  });
  await resumed.ended;
  expect(resumed.events).toEqual(events.slice(5));
});

test("the alarm enforces run and approval timeouts", async () => {
  const { url } = app.script({ until: () => false });
  expect(await app.run(buildHttpWorkflow(url, {}, { timeoutSeconds: 0.2 }))).toMatchObject({
    status: "failed",
    error: expect.stringContaining("timeoutSeconds"),
  });
  const { id, approvals } = await app.run(buildHttpWorkflow(url, { approval: { timeoutSeconds: 0.2 } }));
  expect((await waitForRunStatus(id, "failed")).error).toContain("expired");
  expect((await app.send("POST", `/runs/${id}/approvals/${approvals[0].id}`, { approve: true })).status).toBe(409);
});

test("runs a workflow as a tool, and propagates stop to the nested run", async () => {
  expect((await app.run(buildParentWorkflow(await app.publish(minimalWorkflow)))).output).toEqual({ n: 2 });
  expect((await app.run(buildParentWorkflow("gone"))).error).toContain("was not found");
  const slow = app.script({ until: () => false });
  const inner = await app.publish(buildHttpWorkflow(slow.url));
  const { id } = await app.run(buildParentWorkflow(inner), {}, { wait: false });
  const child = await waitUntil(
    async () => slow.requests.length && (await app.ok("GET", `/runs?workflowId=${inner}`)).items[0],
  );
  await app.ok("POST", `/runs/${id}/stop`);
  expect(await app.ok("GET", `/runs/${child.id}`)).toMatchObject({ status: "stopped", trigger: "tool" });
});

test("fails a recursive workflow at the nesting limit", async () => {
  const id = await app.publish(minimalWorkflow);
  await app.ok("PATCH", `/workflows/${id}`, { draft: buildParentWorkflow(id) });
  await app.ok("POST", `/workflows/${id}/publish`);
  expect((await app.run(id)).error).toContain("the maximum is 8");
});

test("a call uses a workflow as a tool, and its after-call run starts once with the call's record", async () => {
  const receiver = app.script({});
  const body = { outcome: "{{ start.outcome }}", said: "{{ start.transcript[0].text }}", n: "{{ start.variables.n }}" };
  const afterCall = await app.publish(
    buildAgentDocument(
      [buildToolNode("a")],
      [buildParallelEdge("start", "a")],
      [buildHttpTool("a", { url: receiver.url, body })],
    ),
  );
  const { callId } = await app.dial({
    format: 1,
    kind: "voice",
    settings: { afterCall },
    variables: [{ name: "n", type: "integer" }],
    tools: [{ name: "echo", type: "workflow", workflowId: await app.publish(minimalWorkflow) }],
    start: "ask",
    nodes: [
      { id: "ask", type: "request", tool: "echo", args: { n: 7 }, map: { n: "n" } },
      { id: "bye", type: "end", message: "It is {{ n }}.", outcome: "told" },
    ],
    edges: [{ from: "ask", to: "bye", type: "else" }],
  });
  await app.abortDurableObject("CALL", callId);
  await app.ok("GET", `/calls/${callId}`);
  const findCompletedRun = async () => (await app.ok("GET", `/runs?workflowId=${afterCall}&status=completed`)).items[0];
  expect(await waitUntil(findCompletedRun)).toMatchObject({ trigger: "after-call" });
  expect(receiver.requests.map((request) => request.body)).toEqual([{ outcome: "told", said: "It is 7.", n: 7 }]);
});

test("MCP calls send only the arguments, recover from a lost session, and report isError as a failure", async () => {
  const server = await startMcpServer();
  onTestFinished(server.close);
  server.state.pendingSessionDropCount = 1;
  const model = models.script(
    { calls: [["orders_find", { id: "A7" }]] },
    { calls: [["refuse", {}]] },
    { text: "Sorry." },
  );
  const nodes = [buildAgentNode("helper", { model: model.model }), buildToolNode("shop")];
  const run = await app.run(
    buildAgentDocument(
      nodes,
      [buildParallelEdge("start", "helper"), buildToolEdge("helper", "shop")],
      [{ name: "shop", type: "mcp", url: server.url }],
    ),
  );
  expect(run.output.toolCalls).toMatchObject([
    { result: { id: "A7" } },
    { error: expect.stringContaining("Out of stock") },
  ]);
  expect(server.state.calls).toEqual(["A7"]);
});

test("a webhook trigger requires its secret and deduplicates deliveries", async () => {
  const backend = app.script({});
  const id = await app.publish(buildHttpWorkflow(backend.url));
  const sendWebhook = (secret: string, key: string) =>
    app.send("POST", `/hooks/${id}`, { n: 1 }, null, { "x-webhook-secret": secret, "idempotency-key": key });
  expect((await sendWebhook("", "a")).status).toBe(401);
  const { secret } = await app.ok("PUT", `/workflows/${id}/trigger`, {});
  expect(containsText(await app.ok("GET", `/workflows/${id}/trigger`), secret)).toBe(false);
  expect((await sendWebhook("wrong", "a")).status).toBe(401);
  const [first, second, other] = await Promise.all([
    sendWebhook(secret, "a"),
    sendWebhook(secret, "a"),
    sendWebhook(secret, "b"),
  ]);
  expect([[first.status, second.status].sort(), second.body.runId]).toEqual([[200, 201], first.body.runId]);
  for (const { body } of [first, other]) await waitForRunStatus(body.runId, "completed");
  expect(backend.requests).toHaveLength(2);
  await app.ok("DELETE", `/workflows/${id}/trigger`);
  expect((await sendWebhook(secret, "c")).status).toBe(401);
});

test("reports runs in the list, tree, error log and metrics, and retains only metrics after deletion", async () => {
  const model = models.script({ calls: [["pay", { id: "1" }]] }, { text: "Paid." }, { status: 400 });
  const workflowId = await app.publish(buildToolAgentWorkflow(model, app.script({ json: { paid: true } })));
  const [completedRun, failedRun] = [await app.run(workflowId), await app.run(workflowId)];
  const getForWorkflow = (path: string, query = "") => app.ok("GET", `${path}?workflowId=${workflowId}&${query}`);
  await waitUntil(async () => (await getForWorkflow("/run-stats")).runs === 2);
  expect(await getForWorkflow("/run-stats")).toMatchObject({ completed: 1, failed: 1, successRate: 0.5, tokens: 30 });
  const page = await getForWorkflow("/runs", "limit=1");
  expect([page.items, (await getForWorkflow("/runs", `cursor=${page.cursor}`)).items]).toMatchObject([
    [{ id: failedRun.id }],
    [{ id: completedRun.id }],
  ]);
  expect((await getForWorkflow("/runs", "status=completed")).items).toMatchObject([
    { id: completedRun.id, version: 1 },
  ]);
  expect((await getForWorkflow("/run-errors")).items).toMatchObject([{ runId: failedRun.id, nodeId: "helper" }]);
  expect((await app.ok("GET", `/runs/${completedRun.id}/tree`)).items).toMatchObject([
    { id: "start" },
    { id: "helper", usage: { totalTokens: 30 }, durationMs: expect.any(Number) },
    { nodeId: "pay", parentId: "helper", input: { id: "1" }, output: { paid: true } },
  ]);
  await app.ok("DELETE", `/runs/${failedRun.id}`);
  expect((await app.send("GET", `/runs/${failedRun.id}`)).status).toBe(404);
  expect([
    (await getForWorkflow("/runs")).items.length,
    (await getForWorkflow("/run-errors")).items,
    (await getForWorkflow("/run-stats")).runs,
  ]).toEqual([1, [], 2]);
});

test("the support template runs against the demo backend", async () => {
  const { document } = (await app.ok("GET", "/templates")).items.find(({ id }: any) => id === "support-agent");
  const turns = [
    ["find_order", { id: "A2" }],
    ["refund_order", { id: "A2", reason: "Late" }],
  ] as [string, object][];
  document.nodes[1].model = models.script(...turns.map((call) => ({ calls: [call] })), { text: "Refunded." }).model;
  const { id, approvals } = await app.run(document, { text: "Refund A2" });
  await app.ok("POST", `/runs/${id}/approvals/${approvals[0].id}`, { approve: true });
  expect(getNodeStates(await waitForRunStatus(id, "completed"))).toMatchObject({
    orders: "completed",
    refund: "completed",
  });
});

test("a run aborted at each step completes, repeats no write, and is emitted and counted once", async () => {
  const receiver = app.script({});
  await app.ok("POST", "/webhooks", { url: receiver.url, events: ["run.blocked", "run.ended"] });
  const stalledResponse = { until: () => false };
  const [look, mail, pay] = [
    app.script(stalledResponse, { json: { found: 1 } }),
    app.script(stalledResponse),
    app.script({ json: { paid: true } }),
  ];
  const createToolCallResponse = (name: string) => ({ calls: [[name, { id: "7" }]] as [string, object][] });
  const model = models.script(
    stalledResponse,
    createToolCallResponse("look"),
    stalledResponse,
    createToolCallResponse("mail"),
    stalledResponse,
    createToolCallResponse("pay"),
    stalledResponse,
    { text: "Done." },
  );
  const workflowId = await app.publish(
    buildAgentDocument(
      [
        buildAgentNode("helper", { model: model.model }),
        buildToolNode("look"),
        buildToolNode("mail"),
        buildToolNode("pay", { approval: true }),
      ],
      [buildParallelEdge("start", "helper"), ...["look", "mail", "pay"].map((id) => buildToolEdge("helper", id))],
      [
        buildHttpTool("look", { url: look.url }),
        buildHttpTool("mail", { url: mail.url, method: "POST" }),
        buildHttpTool("pay", { url: pay.url, body: "{{ args }}" }),
      ],
    ),
  );
  const { id } = await app.run(workflowId, {}, { wait: false });
  async function abortWhen(condition: () => unknown) {
    await waitUntil(condition);
    await app.abortDurableObject("RUN", id);
    await app.ok("GET", `/runs/${id}`);
  }
  const createRequestCountCheck = (count: number) => () => model.requests.length === count;
  for (const condition of [
    createRequestCountCheck(1),
    () => look.requests.length,
    createRequestCountCheck(3),
    () => mail.requests.length,
    createRequestCountCheck(5),
  ])
    await abortWhen(condition);
  const { approvals } = await waitForRunStatus(id, "blocked");
  const getEmittedTypes = () =>
    receiver.requests.filter(({ body }) => body.data.id === id).map(({ body }) => body.type);
  await abortWhen(() => getEmittedTypes().length);
  await app.ok("POST", `/runs/${id}/approvals/${approvals[0].id}`, { approve: true });

  // No request reaches the run after this abort, so only its alarm can resume it.
  await waitUntil(createRequestCountCheck(7));
  await app.abortDurableObject("RUN", id);
  await abortWhen(() => getEmittedTypes().includes("run.ended"));

  expect(await app.ok("GET", `/runs/${id}`)).toMatchObject({ status: "completed", output: { text: "Done." } });
  expect([look.requests.length, mail.requests.length, pay.requests.map(({ body }) => body)]).toEqual([
    2,
    1,
    [{ id: "7" }],
  ]);
  expect(look.requests[1]!.headers["idempotency-key"]).toBe(look.requests[0]!.headers["idempotency-key"]);
  expect(containsText(model.requests.at(-1), "outcome unknown")).toBe(true);
  expect(getEmittedTypes()).toEqual(["run.blocked", "run.ended"]);
  expect(await waitUntil(async () => (await app.ok("GET", `/run-stats?workflowId=${workflowId}`)).runs)).toBe(1);
});

test("emits run.blocked for an approval that is decided while the history write is failing", async () => {
  const receiver = app.script({});
  await app.ok("POST", "/webhooks", { url: receiver.url, events: ["run.blocked"] });
  const model = models.script({ calls: [["pay", { id: "1" }]] }, { text: "Paid." });
  const workflowId = await app.publish(buildToolAgentWorkflow(model, app.script({}), { approval: true }));
  await app.db.exec("CREATE TRIGGER fail_history BEFORE INSERT ON runs BEGIN SELECT RAISE(ABORT, 'unavailable'); END");
  const { id, approvals } = await app.run(workflowId);
  await app.ok("POST", `/runs/${id}/approvals/${approvals[0].id}`, { approve: true });
  await app.db.exec("DROP TRIGGER fail_history");

  const { body } = await waitUntil(() => receiver.requests[0]);
  expect(body).toMatchObject({
    type: "run.blocked",
    data: { id, status: "blocked", approval: { id: approvals[0].id } },
  });
});

test("retention deletes finished runs, including a deleted workflow's, and retains a blocked run", async () => {
  const workflowId = await app.publish(buildAgentDocument([], []));
  const approvalWorkflow = buildToolAgentWorkflow(models.script({ calls: [["pay", { id: "1" }]] }), app.script({}), {
    approval: true,
  });
  const runs = [await app.run(buildAgentDocument([], [])), await app.run(workflowId), await app.run(approvalWorkflow)];
  await app.ok("DELETE", `/workflows/${workflowId}`);
  const listRunIds = async () => (await app.ok("GET", "/runs")).items.map(({ id }: any) => id);
  const getStatuses = () => Promise.all(runs.map(async ({ id }) => (await app.send("GET", `/runs/${id}`)).status));
  await waitUntil(
    async () => (await listRunIds()).filter((id: string) => runs.some((run) => run.id === id)).length === 3,
  );
  await app.ok("PATCH", "/settings", { retentionDays: 2 });
  await app.cron(Date.now() + 86_400_000);
  expect(await getStatuses()).toEqual([200, 200, 200]);
  await app.cron(Date.now() + 3 * 86_400_000);
  expect(await getStatuses()).toEqual([404, 404, 200]);
  expect(await listRunIds()).not.toContain(runs[0].id);
});
