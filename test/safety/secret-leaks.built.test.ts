import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  buildAgentDocument,
  buildAgentNode,
  buildHttpTool,
  buildMergeNode,
  buildParallelEdge,
  buildToolEdge,
  buildToolNode,
} from "../agents/documents.ts";
import { startAgentFixture } from "../api/agents/fixture.ts";
import { createElseEdge, createErrorEdge } from "../support/edges.ts";
import { PASSWORD } from "../support/team.ts";
import { waitUntil } from "../support/wait-until.ts";
import { buildEndNode, buildQuestionNode, buildVoiceDocument } from "../voice/call/documents.ts";
import { captureLogs } from "./logs.ts";

const { app, models, waitForRunStatus, subscribeToEvents } = await startAgentFixture();

const SECRET = "planted-Zq7/secret+91";
const SECRET_PATTERN = /planted-Zq7/i;
const CARD = "4242424299175308";
const CARD_PATTERN = /9917\D{0,3}5308/;

const receiver = app.script({});
await app.ok("PUT", "/secrets/KEY", { value: SECRET, hosts: ["127.0.0.1"] });
await app.ok("POST", "/webhooks", { url: receiver.url });
const buildSecretRequest = (url: string) => ({
  url: `${url}?key={{ secrets.KEY }}`,
  headers: { "x-key": "{{ secrets.KEY }}" },
});

const waitForDelivery = (type: string, id: string) =>
  waitUntil(() => receiver.requests.some(({ body, text }) => body.type === type && text.includes(id)));

/** Collects the response of every GET route for `ids`, the webhook bodies and the files in the data directory. */
async function collectOutputs(ids: {
  workflows: string;
  calls?: string;
  runs?: string;
}): Promise<Record<string, string>> {
  const { paths } = await app.ok("GET", "/openapi.json");
  const outputs: Record<string, string> = { webhooks: receiver.requests.map(({ text }) => text).join() };
  for (const path of Object.keys(paths).filter((candidate) => paths[candidate].get)) {
    const resolvedPath = path
      .slice(4)
      .replace(/^\/(\w+)\/{id}/, (match, resource: keyof typeof ids) =>
        ids[resource] ? `/${resource}/${ids[resource]}` : match,
      );
    if (!resolvedPath.includes("{")) outputs[path] = JSON.stringify((await app.send("GET", resolvedPath)).body);
  }
  for (const entry of readdirSync(app.data, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name);
    if (entry.isFile()) outputs[file] = readFileSync(file, "latin1");
  }
  return outputs;
}

function expectNoMatch(pattern: RegExp, outputs: Record<string, unknown>) {
  const matches = Object.entries(outputs).flatMap(([source, content]) => {
    const text = typeof content === "string" ? content : JSON.stringify(content);
    const index = text.search(pattern);
    return index < 0 ? [] : `${source}: ${text.slice(Math.max(0, index - 120), index + 40)}`;
  });
  expect(matches).toEqual([]);
}

test("a call leaks no secret or sensitive value, even if servers and the caller echo them", async () => {
  const logs = captureLogs();
  const echo = app.script({ json: { key: SECRET, receipt: `Paid with ${CARD}` } });
  const failingServer = app.script({ status: 400, text: `Key ${SECRET} may not charge ${CARD}` });
  const afterCall = await app.publish(
    buildAgentDocument([buildMergeNode("last")], [buildParallelEdge("start", "last")]),
  );
  const workflowId = await app.publish(
    buildVoiceDocument(
      [
        { id: "card", type: "collector", variable: "card", firstMessage: "Your card?" },
        { id: "copy", type: "set", assign: [{ variable: "copied", value: "No. {{ card }}" }] },
        {
          id: "pay",
          type: "request",
          request: { ...buildSecretRequest(echo.url), body: { card: "{{ card }}" } },
          map: { key: "key", receipt: "receipt" },
        },
        {
          id: "tip",
          type: "request",
          request: { ...buildSecretRequest(failingServer.url), body: { card: "{{ card }}" } },
        },
        { id: "keep", type: "set", assign: [{ variable: "problem", value: "{{ error.reason }}" }] },
        buildQuestionNode("more", "{{ receipt }}. {{ problem }}. Anything else?"),
        buildEndNode("done"),
      ],
      [
        createElseEdge("card", "copy"),
        { from: "copy", to: "pay", type: "equation", condition: '{{card}} != "0"' },
        createElseEdge("copy", "done"),
        { from: "pay", to: "tip", type: "equation", condition: '{{receipt}} != "none"' },
        createElseEdge("pay", "done"),
        createElseEdge("tip", "done"),
        createErrorEdge("tip", "keep"),
        createElseEdge("keep", "more"),
        createElseEdge("more", "done"),
      ],
      {
        settings: { afterCall },
        variables: [
          { name: "card", type: "digits", sensitive: true },
          ...["copied", "key", "receipt", "problem"].map((name) => ({ name, type: "string" })),
        ],
      },
    ),
  );
  const call = await app.dial(workflowId);
  const turns = [await call.say("4242 4242 9917 5308"), await call.say("yes")];
  const live = await app.ok("GET", `/calls/${call.callId}`);
  await app.abortDurableObject("CALL", call.callId);
  turns.push(await call.say("was that 4242-4242-9917-5308"));
  await waitForDelivery("call.ended", call.callId);
  await waitForDelivery("run.ended", `after-${call.callId}`);

  expect(failingServer.requests[0]).toMatchObject({ headers: { "x-key": SECRET }, body: { card: CARD } });
  const outputs = {
    ...(await collectOutputs({ workflows: workflowId, calls: call.callId, runs: `after-${call.callId}` })),
    logs,
    live,
  };
  expect(outputs).toMatchObject({ "/api/calls/{id}": expect.stringContaining('"replayable":false') });
  expectNoMatch(SECRET_PATTERN, { ...outputs, turns });
  // The agent's speech to the caller may contain the caller's own value.
  expectNoMatch(CARD_PATTERN, { ...outputs, turns: turns.map(({ said, ...turn }) => turn) });
});

test("a run leaks no secret, and neither prompts nor tool arguments can resolve one", async () => {
  const logs = captureLogs();
  const echo = app.script(
    { json: { [SECRET]: btoa(SECRET), url: `?key=${encodeURIComponent(SECRET)}` } },
    { status: 400, text: SECRET },
  );
  const toolCallResponse = { calls: [["look", { id: "{{ secrets.KEY }}" }]] as [string, object][] };
  const model = models.script(toolCallResponse, toolCallResponse, { text: "Done" });
  const workflowId = await app.publish(
    buildAgentDocument(
      [
        buildAgentNode("helper", { model: model.model }),
        buildToolNode("look"),
        buildToolNode("last", { tool: "look", args: { id: "1" } }),
      ],
      [buildParallelEdge("start", "helper"), buildToolEdge("helper", "look"), buildParallelEdge("helper", "last")],
      [buildHttpTool("look", { ...buildSecretRequest(echo.url), method: "POST", body: { id: "{{ args.id }}" } })],
    ),
  );
  const { id: chatId } = await app.ok("POST", `/workflows/${workflowId}/chats`, {});
  const chat = await subscribeToEvents(`/workflows/${workflowId}/chats/${chatId}/events`);
  const { id } = await app.run(workflowId, { text: "{{ secrets.KEY }}", chat_id: chatId });
  await waitForRunStatus(id, "failed");
  await waitForDelivery("run.ended", id);
  await waitUntil(() => chat.events.some(({ status }) => status === "failed"));

  expect(echo.requests[0]).toMatchObject({ headers: { "x-key": SECRET }, body: { id: "{{ secrets.KEY }}" } });
  const outputs = await collectOutputs({ workflows: workflowId, runs: id });
  expect(outputs["/api/runs/{id}/events"]).toContain("[secret]");
  expectNoMatch(SECRET_PATTERN, { ...outputs, logs, prompts: model.requests, chat: chat.events });
});

test("rejects a secret reference in a prompt or a spoken line", async () => {
  const spoken = buildVoiceDocument(
    [buildQuestionNode("ask", "{{ secrets.KEY }}"), buildEndNode("done")],
    [createElseEdge("ask", "done")],
  );
  const prompted = buildAgentDocument(
    [buildAgentNode("helper", { system: "{{ secrets.KEY }}" })],
    [buildParallelEdge("start", "helper")],
  );
  for (const document of [spoken, prompted]) {
    const { issues } = await app.ok("POST", "/validate", document);
    expect(issues).toContainEqual(
      expect.objectContaining({ severity: "error", message: expect.stringMatching(/secret/i) }),
    );
  }
});

test("logs a failed query's cause without its parameters", async () => {
  const logs = captureLogs();
  await app.db.prepare("alter table workflows rename to elsewhere").run();
  const failed = await app.send("GET", `/workflows?search=${PASSWORD}`);
  await app.db.prepare("alter table elsewhere rename to workflows").run();
  await waitUntil(() => logs.join().includes("no such table"));
  expect(failed.status).toBe(500);
  expectNoMatch(new RegExp(PASSWORD), { logs, failed: failed.body });
});

test("does not store an API key that a provider's error contains", async () => {
  const logs = captureLogs();
  await app.restart({ CUSTOM_MODEL_KEY: SECRET });
  const { model } = models.script({ text: "Never" });
  const workflowId = await app.publish(
    buildAgentDocument([buildAgentNode("helper", { model })], [buildParallelEdge("start", "helper")]),
  );
  const run = await app.run(workflowId, { message: "Hello" });
  const nodes = [buildQuestionNode("talk", "Hello?"), buildEndNode("done")];
  const edges = [{ from: "talk", to: "done", type: "prompt", condition: "They are finished" }];
  const call = await app.dial(
    await app.publish(buildVoiceDocument(nodes, edges, { settings: { director: { model } } })),
  );
  const turn = await call.say("Something that only a model could judge");
  await app.ok("POST", `/calls/${call.callId}/hangup`);
  await waitForDelivery("call.ended", call.callId);
  expect(run.nodes.helper.error).toContain("API key");
  expect(turn.notices.join()).toContain("401");
  expectNoMatch(SECRET_PATTERN, {
    ...(await collectOutputs({ workflows: workflowId, runs: run.id, calls: call.callId })),
    logs,
    turn,
  });
});

test("redacts an echo of a short sensitive value, but not a phone number that contains it", async () => {
  const variables = ["pin", "echo", "phone"].map((name) => ({
    name,
    type: "string",
    input: true,
    sensitive: name === "pin",
  }));
  const document = buildVoiceDocument(
    [buildQuestionNode("ask", "Hello?"), buildEndNode("done")],
    [createElseEdge("ask", "done")],
    { variables },
  );
  const call = await app.dial(document, { variables: { pin: "0142", echo: "PIN 0142.", phone: "+14155550142" } });
  expect(call.variables).toEqual({ pin: "[sensitive]", echo: "[sensitive]", phone: "+14155550142" });
});
