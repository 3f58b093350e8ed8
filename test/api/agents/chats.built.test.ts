import { expect, test } from "vitest";
import {
  buildAgentDocument,
  buildAgentNode,
  buildMergeNode,
  buildParallelEdge,
  buildToolEdge,
  containsText,
} from "../../agents/documents.ts";
import { waitUntil } from "../../support/wait-until.ts";
import { buildSingleAgentWorkflow, buildToolAgentWorkflow, startAgentFixture } from "./fixture.ts";

const { app, models, waitForRunStatus, subscribeToEvents } = await startAgentFixture();
const memory = { id: "{{ start.chat_id }}" };
const getTexts = ({ items }: any) => items.map(({ text }: any) => text);
const getContents = ({ messages }: any) => messages.map(({ content }: any) => content);

async function createChat(workflow: object | string) {
  const workflowId = typeof workflow === "string" ? workflow : await app.publish(workflow);
  const { id } = await app.ok("POST", `/workflows/${workflowId}/chats`, {});
  const path = `/workflows/${workflowId}/chats/${id}`;
  return {
    workflowId,
    id,
    path,
    sendMessage: (text: string, overrides?: object) =>
      app.ok("POST", `${path}/messages`, { text, wait: true, ...overrides }),
  };
}

test("queues a chat's runs from any trigger, with one event stream and one history", async () => {
  let isReleased = false;
  const model = models.script({ text: "First answer", until: () => isReleased }, { text: "Second answer" });
  const { workflowId, id, path, sendMessage } = await createChat(buildSingleAgentWorkflow(model, { memory }));
  const { events } = await subscribeToEvents(`${path}/events`);
  await sendMessage("One", { wait: false });
  const stoppedRun = await sendMessage("Dropped", { wait: false });
  const last = await app.run(workflowId, { text: "Two", chat_id: id }, { wait: false });
  expect([last.status, (await app.ok("POST", `/runs/${stoppedRun.id}/stop`)).status]).toEqual(["pending", "stopped"]);
  isReleased = true;
  await waitUntil(() => events.some((event) => event.runId === last.id && event.status === "completed"));
  expect(getContents(model.requests[1])).toEqual(["One", "First answer", "Two"]);
  expect(events.filter(({ type }) => type === "delta").map(({ text }) => text)).toEqual([
    "First ",
    "answer",
    "Second ",
    "answer",
  ]);
  const page = await app.ok("GET", `${path}/messages?limit=2`);
  expect(getTexts(page)).toEqual(["First answer", "Second answer"]);
  expect(getTexts(await app.ok("GET", `${path}/messages?cursor=${page.cursor}`))).toEqual(["One", "Dropped", "Two"]);
  expect((await app.ok("GET", `/workflows/${workflowId}/chats`)).items).toMatchObject([{ id, title: "One" }]);
});

test("neither loses nor duplicates messages when the Chat and Run objects restart", async () => {
  const model = models.script({ until: () => false }, { text: "Back." });
  const { workflowId, id, path, sendMessage } = await createChat(buildSingleAgentWorkflow(model, { memory }));
  const run = await sendMessage("Hello", { wait: false });
  await waitUntil(() => model.requests.length);
  await app.abortDurableObject("CHAT", `${workflowId}:live:${id}`);
  await app.abortDurableObject("RUN", run.id);
  await waitForRunStatus(run.id, "completed");
  await sendMessage("Again");
  expect(getTexts(await app.ok("GET", `${path}/messages`))).toEqual(["Hello", "Back.", "Again", "Back."]);
});

test("memory persists across a publish, is isolated from the draft, and is deleted by clear", async () => {
  const model = models.script({ text: "Noted." });
  const { workflowId, id, path, sendMessage } = await createChat(buildSingleAgentWorkflow(model, { memory }));
  await sendMessage("I like teal");
  await app.ok("PATCH", `/workflows/${workflowId}`, {
    draft: buildSingleAgentWorkflow(model, { memory, system: "New" }),
  });
  await app.ok("POST", `/workflows/${workflowId}/publish`);
  await app.run(workflowId, { text: "Draft?", chat_id: id }, { draft: true });
  await sendMessage("Live?");
  await app.ok("POST", `${path}/clear`);
  await sendMessage("Cleared?");
  expect(model.requests.map((request) => containsText(request, "teal"))).toEqual([true, false, true, false]);
  expect(getTexts(await app.ok("GET", `${path}/messages`))).toEqual(["Cleared?", "Noted."]);
});

test("replaces messages beyond the memory limit with a summary", async () => {
  const model = models.script({ text: "A" }, { text: "B" }, { text: "They like teal." }, { text: "C" });
  const { sendMessage } = await createChat(
    buildSingleAgentWorkflow(model, { memory: { ...memory, limit: { type: "messages", max: 2 }, summarize: true } }),
  );
  for (const text of ["Teal is my colour", "Two", "Three"]) await sendMessage(text);
  expect(containsText(model.requests[2], "Teal is my colour")).toBe(true);
  expect(getContents(model.requests[3])).toEqual([expect.stringContaining("They like teal."), "Two", "B", "Three"]);
});

test("routes later messages to the handoff target until it hands off again", async () => {
  const createHandoffResponse = (name: string) => ({ calls: [[name, { message: "Yours" }]] as [string, object][] });
  const triage = models.script(createHandoffResponse("billing"), { text: "Triage again" });
  const billing = models.script({ text: "Billing here" }, { text: "Still billing" }, createHandoffResponse("triage"));
  const nodes = [
    buildAgentNode("triage", { model: triage.model, memory }),
    buildAgentNode("billing", { model: billing.model, memory }),
  ];
  const edges = [
    buildParallelEdge("start", "triage"),
    buildToolEdge("triage", "billing", { mode: "handoff" }),
    buildToolEdge("billing", "triage", { mode: "handoff" }),
  ];
  const { sendMessage } = await createChat(buildAgentDocument(nodes, edges));
  const replies = [];
  for (const text of ["One", "Two", "Three", "Four"]) replies.push((await sendMessage(text)).output.text);
  expect(replies).toEqual(["Billing here", "Still billing", "Triage again", "Triage again"]);
  expect(
    triage.requests
      .at(-1)
      .messages.filter(({ role }: any) => role === "user")
      .map(({ content }: any) => content),
  ).toEqual(["One", "Two", "Three", "Four"]);
  expect(getContents(billing.requests[1]).filter((content: string) => content === "One")).toHaveLength(1);
});

test("replies with the run's output if the workflow has no agent", async () => {
  const { path, sendMessage } = await createChat(
    buildAgentDocument([buildMergeNode("echo")], [buildParallelEdge("start", "echo")]),
  );
  await sendMessage("Ping");
  expect(JSON.parse(getTexts(await app.ok("GET", `${path}/messages`))[1]).text).toBe("Ping");
});

test.each(["chat", "workflow"])(
  "sends an uploaded image to the model, and deletes it with its %s",
  async (resource) => {
    const model = models.script({ text: "A cat." });
    const { workflowId, path, sendMessage } = await createChat(buildSingleAgentWorkflow(model));
    const bytes = new TextEncoder().encode("picture");
    const { body: file } = await app.send("POST", `${path}/files?name=cat.png`, bytes, app.token, {
      "content-type": "image/png",
    });
    await sendMessage("", { files: [file.id] });
    expect(containsText(model.requests[0], `data:image/png;base64,${btoa("picture")}`)).toBe(true);
    expect((await app.send("POST", `${path}/messages`, { files: ["other"] })).status).toBe(404);
    expect(await app.ok("GET", `/workflows/${workflowId}/files/${file.id}`)).toBe("picture");
    await app.ok("DELETE", resource === "chat" ? path : `/workflows/${workflowId}`);
    expect((await app.send("GET", `/workflows/${workflowId}/files/${file.id}`)).status).toBe(404);
    expect((await app.send("GET", path)).status).toBe(404);
  },
);

test("a public chat requires sharing, and exposes replies but no prompt, tool result or error", async () => {
  const model = models.script({ calls: [["pay", { id: "PRIVATE" }]] }, { text: "All paid" }, { status: 400 });
  const workflowId = await app.publish(
    buildToolAgentWorkflow(model, app.script({ json: "PRIVATE" }), {}, { system: "PRIVATE" }),
  );
  const origin = "https://shop.example";
  const base = `/public/workflows/${workflowId}/chats`;
  const sendPublicRequest = (method: string, path: string, body?: object, requestOrigin = origin) =>
    app.send(method, base + path, body, null, { origin: requestOrigin });
  expect((await sendPublicRequest("POST", "")).status).toBe(403);
  await app.ok("PATCH", `/workflows/${workflowId}`, {
    sharing: { enabled: true, origins: [origin], maxConcurrent: 1, perMinute: 600 },
  });
  expect((await sendPublicRequest("POST", "", undefined, "https://other.example")).status).toBe(403);

  const { token } = (await sendPublicRequest("POST", "")).body;
  const { events, ended } = await subscribeToEvents(`${base}/${token}/events`, { origin });
  expect((await sendPublicRequest("POST", `/${token}/messages`, { text: "Hi", chat_id: "theirs" })).status).toBe(400);
  await sendPublicRequest("POST", `/${token}/messages`, { text: "Pay" });
  await waitUntil(() => events.some(({ status }) => status === "completed"));
  await waitUntil(
    async () => (await sendPublicRequest("POST", `/${token}/messages`, { text: "Again" })).status === 201,
  );
  await waitUntil(() => events.some(({ status }) => status === "failed"));
  expect(getTexts((await sendPublicRequest("GET", `/${token}/messages`)).body)).toEqual(["Pay", "All paid", "Again"]);
  expect([
    containsText(events, "PRIVATE"),
    containsText(events, "Scripted fault"),
    containsText(events, "All paid"),
  ]).toEqual([false, false, true]);

  const [{ id }] = (await app.ok("GET", `/workflows/${workflowId}/chats`)).items;
  await app.ok("DELETE", `/workflows/${workflowId}/chats/${id}/share`);
  expect([await ended, (await sendPublicRequest("GET", `/${token}/messages`)).status]).toEqual(["closed", 404]);
  const { shareToken } = await app.ok("PUT", `/workflows/${workflowId}/chats/${id}/share`);
  expect((await sendPublicRequest("GET", `/${shareToken}/messages`)).status).toBe(200);
});

test.each([
  ["POST", "/clear"],
  ["DELETE", ""],
])("%s chat%s removes only that chat's messages from a shared memory", async (method, action) => {
  const model = models.script({ text: "Noted." });
  const first = await createChat(buildSingleAgentWorkflow(model, { memory: { id: "team" } }));
  const second = await createChat(first.workflowId);
  await first.sendMessage("I like teal");
  await second.sendMessage("I like plum");
  await app.ok(method, first.path + action);
  await second.sendMessage("Well?");
  expect(getContents(model.requests[1])).toContain("I like teal");
  expect(getContents(model.requests[2])).toEqual(["I like plum", "Noted.", "Well?"]);
});

test("deleting a workflow deletes memory that belongs to no chat", async () => {
  const workflowId = await app.publish(
    buildSingleAgentWorkflow(models.script({ text: "Noted." }), { memory: { id: "{{ start.who }}" } }),
  );
  await app.run(workflowId, { text: "I like teal", who: "ada" });
  const readMemory = async () =>
    JSON.stringify(await app.callDurableObject("CHAT", `${workflowId}:live:ada`, "recall", "helper", {}));
  expect(await readMemory()).toContain("teal");
  await app.ok("DELETE", `/workflows/${workflowId}`);
  expect(await readMemory()).not.toContain("teal");
});
