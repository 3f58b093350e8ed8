import { expect, test } from "vitest";
import { startWebCall } from "../../mocks/callers/web.ts";
import { waitUntil } from "../../support/wait-until.ts";
import { setUpGeminiFixture } from "../speech/gemini/fixture.ts";
import { FAST_CALLER_OPTIONS, getTranscriptLines } from "./fixture.ts";

const fixture = setUpGeminiFixture({ withOpenAi: true });

function buildVoiceAgentDocument(
  agent: object = {},
  tools: any[] = [],
  toolNodeOptions: object[] = tools.map(({ name }) => ({ tool: name })),
) {
  const toolNodes = toolNodeOptions.map((nodeOptions, index) => ({ id: `use${index}`, type: "tool", ...nodeOptions }));
  const agentNode = {
    id: "helper",
    type: "agent",
    model: "google/gemini-3.8-flash",
    system: "Help {{ start.who }}.",
    voice: { firstMessage: "Hello." },
    memory: { id: "{{ start.chat_id }}" },
    ...agent,
  };
  return {
    format: 1,
    kind: "agent",
    tools,
    nodes: [{ id: "start", type: "start" }, agentNode, ...toolNodes],
    edges: [
      { from: "start", to: "helper", type: "parallel" },
      ...toolNodes.map(({ id }) => ({ from: "helper", to: id, type: "tool" })),
    ],
  };
}

const getLastPrompt = () => fixture.gemini.generations.at(-1)!.prompt;
const getPromptHistory = () =>
  getLastPrompt().context.flatMap((item) => (item.role !== "system" && "text" in item ? item.text : []));
const waitForCallRow = (callId: string) =>
  waitUntil(async () => (await fixture.app.ok("GET", "/calls?limit=100")).items.some(({ id }: any) => id === callId));

test("loads a run's memory into a call, and adds the call to the next run's history once", async () => {
  const id = await fixture.app.publish(buildVoiceAgentDocument());
  await fixture.app.run(id, { text: "typed first", chat_id: "sam" });
  const call = await fixture.app.dial(id, { variables: { chat_id: "sam" } });
  await call.say("said next");
  expect(getPromptHistory()).toEqual(["typed first", "You said: typed first", "Hello.", "said next"]);
  await fixture.app.ok("POST", `/calls/${call.callId}/hangup`);
  await waitForCallRow(call.callId);
  expect(getTranscriptLines(await fixture.waitForRecord(call.callId))).toEqual([
    "agent: Hello.",
    "caller: said next",
    "agent: You said: said next",
  ]);

  await waitUntil(async () => {
    await (await fixture.app.dial(id, { variables: { chat_id: "sam" } })).say("probe");
    return getPromptHistory().includes("said next");
  });
  await fixture.app.run(id, { text: "typed last", chat_id: "sam" });
  expect(getPromptHistory().slice(2)).toEqual(["said next", "You said: said next", "typed last"]);

  for (const callOptions of [{ variables: { chat_id: "kim" } }, { variables: { chat_id: "sam" }, draft: true }, {}]) {
    await (await fixture.app.dial(id, callOptions)).say("anyone");
    expect(getPromptHistory()).toEqual(["(The call has begun.)", "Hello.", "anyone"]);
  }
});

test("does not evaluate template syntax in a value interpolated into the system prompt", async () => {
  const who = "{{ 6 * 7 }} {% if %} {{{# x";
  await (await fixture.app.dial(buildVoiceAgentDocument(), { variables: { who } })).say("hi");
  expect(getLastPrompt().instructions).toBe(`Help ${who}.`);
});

test("executes tools with the call's input on an OpenAI web call, except those that require approval", async () => {
  const orderApi = fixture.app.script({ json: { state: "shipped" } });
  const tools = ["find_order", "refund"].map((name) => ({
    type: "http",
    name,
    request: { url: orderApi.url, body: { name, who: "{{ start.who }}" } },
  }));
  const toolNodeOptions = [{ tool: "find_order" }, { tool: "refund", approval: true }];
  fixture.openai.llm.handler = ({ context, tools: availableTools, forcedTool }) =>
    availableTools.length && !forcedTool && context.at(-1)?.role === "user"
      ? { calls: ["refund", "find_order"].map((name) => ({ name, arguments: {} })) }
      : undefined;
  const id = await fixture.app.publish(
    buildVoiceAgentDocument(
      { voice: { provider: "openai", firstMessage: "Hi {{ start.who }}." } },
      tools,
      toolNodeOptions,
    ),
  );
  const { socketUrl } = await fixture.app.ok("POST", `/workflows/${id}/calls`, {
    channel: "web",
    variables: { who: "Sam" },
  });
  const caller = fixture.trackCaller(await startWebCall(socketUrl, FAST_CALLER_OPTIONS));
  await caller.waitForPlayedText("Hi Sam.");
  await caller.say("do both");
  await caller.waitForPlayedText("shipped");
  expect(orderApi.requests.map(({ body }) => body)).toEqual([{ name: "find_order", who: "Sam" }]);
});

test("answers a phone call on Gemini, loads memory by caller id, and opens no stream when disabled", async () => {
  const { number, workflowId } = await fixture.publishWithNumber(
    "twilio",
    buildVoiceAgentDocument({ memory: { id: "{{ start.chat_id or start.call.from }}" } }),
  );
  const firstCaller = fixture.dialNumber("twilio", number);
  await firstCaller.waitForPlayedText("Hello.");
  await firstCaller.say("I like tea");
  await firstCaller.waitForPlayedText("You said: I like tea");
  await fixture.waitForRecord(firstCaller, ({ transcript }) => transcript.length === 3);
  await firstCaller.hangUp();
  const { from } = await fixture.waitForRecord(firstCaller);
  await waitForCallRow(fixture.getCallId(firstCaller));

  const secondCaller = fixture.dialNumber("twilio", number, { from });
  await secondCaller.waitForPlayedText("Hello.");
  await secondCaller.say("again");
  await secondCaller.waitForPlayedText("You said: again");
  const reply = fixture.gemini.generations.findLast(({ model }) => model.includes("live"));
  expect(reply?.prompt.context).toContainEqual({ role: "user", text: "I like tea" });

  await fixture.app.ok("PATCH", `/workflows/${workflowId}`, { enabled: false });
  const thirdCaller = fixture.dialNumber("twilio", number);
  await thirdCaller.waitForHangup();
  expect(thirdCaller.streams).toEqual([]);
  expect(thirdCaller.transcript).toBe("The workflow for this number is not enabled.");
});

test("allows an anonymous user to call a shared agent, but not to set chat_id", async () => {
  const id = await fixture.app.publish(buildVoiceAgentDocument(), { sharing: { enabled: true, origins: ["*"] } });
  const startPublicCall = (body: object) => fixture.app.send("POST", `/public/workflows/${id}/calls`, body, null);
  expect((await startPublicCall({ variables: { chat_id: "sam" } })).status).toBe(400);
  await fixture
    .trackCaller(await startWebCall((await startPublicCall({})).body.socketUrl, FAST_CALLER_OPTIONS))
    .waitForPlayedText("Hello.");
});

test.each([
  ["no voice", { voice: false }, 409, "no Agent node with voice enabled"],
  [
    "an unknown provider",
    { voice: { provider: "acme" } },
    422,
    '"acme"; expected one of: openai, gemini, google, cascade',
  ],
])("rejects a call to an agent with %s and reports the reason", async (_, agent, status, reason) => {
  const id = await fixture.app.publish(buildVoiceAgentDocument(agent));
  expect(await fixture.app.send("POST", `/workflows/${id}/calls`, { channel: "web" })).toMatchObject({
    status,
    body: { error: { message: expect.stringContaining(reason) } },
  });
});
