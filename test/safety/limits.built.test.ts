import { afterAll, expect, test } from "vitest";
import {
  buildAgentDocument,
  buildHttpTool,
  buildMergeNode,
  buildParallelEdge,
  buildToolNode,
} from "../agents/documents.ts";
import { startApp } from "../support/app.ts";
import { createElseEdge } from "../support/edges.ts";
import { createGreeterDocument } from "../support/samples.ts";
import { buildEndNode, buildQuestionNode, buildVoiceDocument } from "../voice/call/documents.ts";

const app = await startApp();
afterAll(() => app.stop());

const MEGABYTE = 1024 * 1024;
const createArray = <Item>(length: number, createItem: (index: number) => Item) =>
  Array.from({ length }, (_, index) => createItem(index));
const saveDraft = (draft: object) => app.send("POST", "/workflows", { name: "Limit", draft });
const publishDraft = async (draft: object) =>
  app.send("POST", `/workflows/${(await saveDraft(draft)).body.id}/publish`);
const buildEquationWorkflow = (condition: string) =>
  buildVoiceDocument(
    [buildQuestionNode("ask", "Age?"), buildEndNode("done")],
    [{ from: "ask", to: "done", type: "equation", condition }, createElseEdge("ask", "done")],
    {
      variables: [{ name: "age", type: "integer", input: true }],
    },
  );

const agentWorkflowId = await app.publish(
  buildAgentDocument([buildMergeNode("last")], [buildParallelEdge("start", "last")]),
);
const chat = await app.ok("POST", `/workflows/${agentWorkflowId}/chats`, {});

type LimitCase = {
  unit: string;
  max: number;
  status: number;
  messagePattern: RegExp;
  send(size: number): ReturnType<typeof app.send>;
};

const LIMITS: LimitCase[] = [
  {
    unit: "nodes in a call",
    max: 2000,
    status: 413,
    messagePattern: /2,?000 nodes/,
    send: (size) => saveDraft(buildVoiceDocument(createArray(size, (n) => buildEndNode(`n${n}`)))),
  },
  {
    unit: "nodes in an agent workflow",
    max: 2000,
    status: 413,
    messagePattern: /2,?000 nodes/,
    send: (size) =>
      saveDraft(
        buildAgentDocument(
          createArray(size - 1, (n) => buildMergeNode(`n${n}`)),
          [],
        ),
      ),
  },
  {
    unit: "edges",
    max: 10_000,
    status: 413,
    messagePattern: /10,?000 edges/,
    send: (size) =>
      saveDraft({ ...createGreeterDocument(), edges: createArray(size, () => createElseEdge("ask", "bye")) }),
  },
  {
    unit: "characters in an equation",
    max: 2000,
    status: 422,
    messagePattern: /2,?000 characters/,
    send: (size) => publishDraft(buildEquationWorkflow(`{{age}} >${" ".repeat(size - 10)}1`)),
  },
  {
    unit: "levels in an equation",
    max: 20,
    status: 422,
    messagePattern: /20 deep/,
    send: (size) => publishDraft(buildEquationWorkflow(`${"(".repeat(size)}{{age}} > 1${")".repeat(size)}`)),
  },
  {
    unit: "minutes in a call",
    max: 55,
    status: 400,
    messagePattern: /55 minutes/,
    send: (maxMinutes) => saveDraft({ ...createGreeterDocument(), settings: { maxMinutes } }),
  },
  {
    unit: "characters in a typed turn",
    max: 4000,
    status: 413,
    messagePattern: /4,?000 characters/,
    send: async (size) =>
      app.send("POST", `/calls/${(await app.dial(createGreeterDocument())).callId}/turns`, { text: "a".repeat(size) }),
  },
  {
    unit: "bytes in a run's input",
    max: MEGABYTE,
    status: 413,
    messagePattern: /1 MB/,
    send: (size) =>
      app.send("POST", `/workflows/${agentWorkflowId}/runs`, { input: { a: "a".repeat(size - '{"a":""}'.length) } }),
  },
  {
    unit: "bytes in an uploaded file",
    max: 10 * MEGABYTE,
    status: 413,
    messagePattern: /10 MB/,
    send: (size) =>
      app.send(
        "POST",
        `/workflows/${agentWorkflowId}/chats/${chat.id}/files?name=a.txt`,
        Buffer.alloc(size, "a"),
        app.token,
        {
          "content-type": "text/plain",
        },
      ),
  },
];

test.each(LIMITS)(
  "accepts $max $unit, and rejects one more with the limit in the message",
  async ({ max, status, messagePattern, send }) => {
    const [atLimit, aboveLimit] = [await send(max), await send(max + 1)];
    expect(atLimit.status, JSON.stringify(atLimit.body.error)).toBeLessThan(300);
    expect([aboveLimit.status, JSON.stringify(aboveLimit.body.error)]).toEqual([
      status,
      expect.stringMatching(messagePattern),
    ]);
  },
);

test("fails a request before sending if its template renders more than 256 KB", async () => {
  const api = app.script({});
  const id = await app.publish(
    buildAgentDocument(
      [buildToolNode("send", { args: { id: "{{ input.a }}{{ input.a }}" } })],
      [buildParallelEdge("start", "send")],
      [buildHttpTool("send", { url: api.url, body: {} })],
    ),
  );
  expect((await app.run(id, { a: "a".repeat(128 * 1024) })).status).toBe("completed");
  expect((await app.run(id, { a: "a".repeat(128 * 1024 + 1) })).nodes.send.error).toMatch(/256 KB/);
  expect(api.requests).toHaveLength(1);
});

test("ends a call with an error after more than 100 nodes without a user turn", async () => {
  const buildChainWorkflow = (length: number) =>
    buildVoiceDocument(
      [...createArray(length - 1, (n) => ({ id: `n${n}`, type: "set", assign: [] })), buildEndNode(`n${length - 1}`)],
      createArray(length - 1, (n) => createElseEdge(`n${n}`, `n${n + 1}`)),
    );
  expect((await app.dial(buildChainWorkflow(100))).outcome).toBe("n99");
  expect(await app.dial(buildChainWorkflow(102))).toMatchObject({
    outcome: "error",
    notices: [expect.stringContaining("100 nodes")],
  });
});

test("responds with 400 to deeply nested JSON on every route that accepts arbitrary JSON", async () => {
  const deepJson = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;
  const tool = `{"type":"http","name":"t","request":{"url":"${app.script({}).url}","body":${deepJson}}}`;
  const bodies = {
    "/validate": `{"format":1,"kind":"voice","nodes":[],"tools":[${tool}]}`,
    "/tools/test": `{"tool":${tool}}`,
    "/workflows": `{"name":"Deep","draft":{"format":1,"kind":"agent","nodes":[],"tools":[${tool}]}}`,
    [`/workflows/${agentWorkflowId}/runs`]: `{"input":{"a":${deepJson}}}`,
    [`/workflows/${await app.publish(createGreeterDocument())}/calls`]: `{"channel":"text","variables":{"a":${deepJson}}}`,
  };
  for (const [path, body] of Object.entries(bodies)) {
    expect((await app.send("POST", path, Buffer.from(body))).status, path).toBe(400);
  }
  const { secret } = await app.ok("PUT", `/workflows/${agentWorkflowId}/trigger`, {});
  expect((await app.send("POST", `/hooks/${agentWorkflowId}`, Buffer.from(deepJson), secret)).status).toBe(400);
});
