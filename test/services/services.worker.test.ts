import { env as bindings } from "cloudflare:workers";
import { afterEach, expect, test, vi } from "vitest";
import type { Env } from "../../worker/env.ts";
import { requireCallableWorkflow } from "../../worker/services/callable-workflow.ts";
import { answerInboundCall, startOutboundCall, startTextCall } from "../../worker/services/calls.ts";
import { sendChatMessage } from "../../worker/services/chats.ts";
import type { WorkflowDocument } from "../../worker/services/documents.ts";
import { ServiceError } from "../../worker/services/errors.ts";
import { startRun } from "../../worker/services/runs.ts";
import { changeWorkflow, publishWorkflow } from "../../worker/services/workflows.ts";
import { OPERATOR } from "../../worker/store/accounts/person.ts";
import { createChat } from "../../worker/store/agents/chats.ts";
import { putNumber } from "../../worker/store/numbers.ts";
import { createWorkflow } from "../../worker/store/workflow-writes.ts";
import { buildAgentDocument, buildAgentNode, buildMergeNode, buildParallelEdge } from "../agents/documents.ts";
import { createGreeterDocument } from "../support/samples.ts";
import { loadDurableObjects } from "../support/workerd-main.ts";

const env = { ...bindings, CALLSHEET_PUBLIC_URL: "https://callsheet.invalid/" } as Env;
const OWN_NUMBER = "+14155550100";
const dialRequest = { from: OWN_NUMBER, to: "(415) 555-0123" };
const mergeDocument = buildAgentDocument([buildMergeNode("last")], [buildParallelEdge("start", "last")]);
const buildSingleAgentDocument = (voice: boolean) =>
  buildAgentDocument([buildAgentNode("agent", { voice })], [buildParallelEdge("start", "agent")]);

await loadDurableObjects();
afterEach(() => vi.restoreAllMocks());

async function createPublishedWorkflow(draft: WorkflowDocument): Promise<string> {
  const { id } = await createWorkflow(env.DB, { name: "Test", draft }, OPERATOR);
  await publishWorkflow(env, id, { by: OPERATOR });
  await putNumber(env.DB, { number: OWN_NUMBER, carrier: "twilio", workflowId: id, label: "" });
  return id;
}

const createGreeterWorkflow = async () =>
  requireCallableWorkflow(env, await createPublishedWorkflow(createGreeterDocument()));

function mockCarrierApi(status = 201) {
  return vi.spyOn(globalThis, "fetch").mockImplementation(async () => Response.json({ sid: "CA1" }, { status }));
}

test("startRun runs a published workflow to completion", async () => {
  const workflowId = await createPublishedWorkflow(mergeDocument);
  const { run } = await startRun(env, { workflowId, trigger: "api", input: { count: 1 }, wait: true });
  expect(JSON.parse(run)).toMatchObject({ workflowId, version: 1, status: "completed", output: { count: 1 } });
});

test("startRun throws a ServiceError for a voice workflow", async () => {
  const workflowId = await createPublishedWorkflow(createGreeterDocument());
  const error = await startRun(env, { workflowId, trigger: "api", input: {} }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ServiceError);
  expect(error.code).toBe("wrong-kind");
});

test("sendChatMessage starts a run with the message as its input", async () => {
  const workflowId = await createPublishedWorkflow(mergeDocument);
  const chat = await createChat(env.DB, { workflowId, draft: false, title: null, shareToken: null });
  const { run } = await sendChatMessage(env, chat, { text: "Hi", files: [], wait: true });
  expect(JSON.parse(run)).toMatchObject({
    status: "completed",
    trigger: "chat",
    output: { text: "Hi", chat_id: chat.id },
  });
});

test("startTextCall returns the greeting turn", async () => {
  expect(await startTextCall(env, await createGreeterWorkflow())).toMatchObject({ node: "ask", said: ["Hello?"] });
});

test("startOutboundCall dials once for an idempotency key, with webhooks at CALLSHEET_PUBLIC_URL", async () => {
  const [workflow, carrierApi] = [await createGreeterWorkflow(), mockCarrierApi()];
  const request = { ...dialRequest, idempotencyKey: "first" };
  const { callId } = await startOutboundCall(env, workflow, request);
  expect(await startOutboundCall(env, workflow, request)).toEqual({ callId });
  expect(carrierApi).toHaveBeenCalledOnce();
  expect(Object.fromEntries(carrierApi.mock.calls[0]![1]!.body as URLSearchParams)).toMatchObject({
    From: OWN_NUMBER,
    To: "+14155550123",
    Url: `https://callsheet.invalid/api/phone/twilio/calls/${callId}`,
  });
});

test("startOutboundCall does not dial without origin or CALLSHEET_PUBLIC_URL", async () => {
  const [workflow, carrierApi] = [await createGreeterWorkflow(), mockCarrierApi()];
  await expect(startOutboundCall(bindings as Env, workflow, dialRequest)).rejects.toMatchObject({
    code: "not-configured",
    message: expect.stringContaining("CALLSHEET_PUBLIC_URL"),
  });
  expect(carrierApi).not.toHaveBeenCalled();
});

test("startOutboundCall throws carrier-refused if the carrier rejects the request", async () => {
  const workflow = await createGreeterWorkflow();
  mockCarrierApi(400);
  await expect(startOutboundCall(env, workflow, dialRequest)).rejects.toMatchObject({ code: "carrier-refused" });
});

test.each([
  ["is disabled", { changes: { enabled: false } }, "is not enabled"],
  [
    "has no voice-enabled node",
    { changes: { draft: buildSingleAgentDocument(false) }, publish: true },
    "does not accept calls",
  ],
])("answerInboundCall hangs up with the reason if the agent workflow %s", async (_, write, reason) => {
  await changeWorkflow(env, await createPublishedWorkflow(buildSingleAgentDocument(true)), { ...write, by: OPERATOR });
  const webhook = { callId: "CA2", to: OWN_NUMBER, isMachine: false };
  expect(
    await answerInboundCall(env, "inbound", webhook, { name: "twilio", origin: "https://callsheet.invalid" }),
  ).toEqual({
    type: "hang-up",
    say: `The workflow for this number ${reason}.`,
  });
});
