import {
  buildAgentDocument,
  buildAgentNode,
  buildHttpTool,
  buildParallelEdge,
  buildToolEdge,
  buildToolNode,
} from "../agents/documents.ts";
import type { App } from "../support/app.ts";
import { createGreeterDocument } from "../support/samples.ts";
import { createOwner } from "../support/team.ts";
import { waitUntil } from "../support/wait-until.ts";

export const SECRET = "sk-planted-0123456789";
export const IMAGE_BYTES = Uint8Array.from([0x89, 0x50, 0xff, 0x00, 0xfe]);
export const SCENARIO = { format: 1, name: "Says goodbye", turns: [{ text: "Hi" }] };

type Script = (...replies: object[]) => { model: string; requests: any[] };

/** Creates every kind of stored data. One run is left blocked on an approval to call `backend`. */
export async function populateDeployment(app: App, script: Script) {
  await app.ok("PUT", "/secrets/SHOP", { value: SECRET, hosts: ["127.0.0.1"] });
  await app.ok("PATCH", "/settings", { retentionDays: 3650 });
  const hook = app.script({});
  const webhook = await app.ok("POST", "/webhooks", { url: hook.url, events: ["call.ended"] });

  const voice = await app.publish(createGreeterDocument("First?"), { name: "Réception" });
  await app.ok("PATCH", `/workflows/${voice}`, { draft: createGreeterDocument("Second?") });
  await app.ok("POST", `/workflows/${voice}/publish`);
  await app.ok("PUT", "/numbers/+14155550100", { workflowId: voice, carrier: "twilio" });
  await app.ok("POST", `/workflows/${voice}/scenarios`, SCENARIO);
  const owner = await createOwner(app);
  const { key } = await app.ok("POST", "/keys", { name: "Reports", scopes: ["read"] });
  const call = await app.dial(voice);
  await call.say("A question about marmalade");

  const chatModel = script({ text: "Noted." });
  const buildMemoryDocument = (id: string) =>
    buildAgentDocument(
      [buildAgentNode("helper", { model: chatModel.model, memory: { id } })],
      [buildParallelEdge("start", "helper")],
    );
  const chatWorkflowId = await app.publish(buildMemoryDocument("{{ start.chat_id }}"));
  const chat = `/workflows/${chatWorkflowId}/chats/${(await app.ok("POST", `/workflows/${chatWorkflowId}/chats`, {})).id}`;
  const upload = await app.send("POST", `${chat}/files?name=cat.png`, IMAGE_BYTES, app.token, {
    "content-type": "image/png",
  });
  const finished = await app.ok("POST", `${chat}/messages`, { text: "I like teal", wait: true });
  const personal = await app.publish(buildMemoryDocument("{{ start.who }}"));
  await app.run(personal, { who: "ada", text: "I like plum" });

  const backend = app.script({ json: { paid: true } });
  const paymentModel = script({ calls: [["pay", { id: "A1" }]] }, { text: "Paid." });
  const pay = buildHttpTool("pay", { url: backend.url, method: "POST", headers: { "X-Key": "{{ secrets.SHOP }}" } });
  const nodes = [buildAgentNode("clerk", { model: paymentModel.model }), buildToolNode("pay", { approval: true })];
  const blocked = await app.run(
    buildAgentDocument(nodes, [buildParallelEdge("start", "clerk"), buildToolEdge("clerk", "pay")], [pay]),
    { text: "Pay A1" },
  );

  await waitUntil(
    async () => (await app.ok("GET", `/webhooks/${webhook.id}/deliveries`)).items[0]?.status === "delivered",
  );
  await waitUntil(async () => (await app.ok("GET", "/runs?status=blocked")).items.length);
  await waitUntil(async () => (await app.ok("GET", "/run-stats")).runs >= 2);
  const ids = {
    email: owner.email,
    key,
    voice,
    call: call.callId,
    chat,
    personal,
    file: `/workflows/${chatWorkflowId}/files/${upload.body.id}`,
    finished: finished.id,
    blocked: blocked.id,
    approval: blocked.approvals[0].id,
    webhook: webhook.id,
  };
  return { ids, chatModel, paymentModel, hook, backend, webhookSecret: webhook.secret };
}
