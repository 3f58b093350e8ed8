import { expect, test } from "vitest";
import { createElseEdge } from "../../support/edges.ts";
import { waitUntil } from "../../support/wait-until.ts";
import {
  buildEndNode,
  buildGeneratedNode,
  buildPromptEdge,
  buildQuestionNode,
  buildVoiceDocument,
} from "./documents.ts";
import { getTranscriptLines, setUpCallFixture } from "./fixture.ts";

const fixture = setUpCallFixture();

function buildSupportDocument(url: string) {
  return buildVoiceDocument(
    [
      buildQuestionNode("menu", "How can I help?", { prompt: 'Say "Still at the menu."' }),
      buildGeneratedNode("refund", "Refunds here.", { tools: ["refund"] }),
      buildGeneratedNode("repair", "Repairs here."),
      buildEndNode("done"),
    ],
    [
      buildPromptEdge("menu", "Wants a refund", "refund"),
      buildPromptEdge("menu", "Wants a repair", "repair"),
      createElseEdge("refund", "done"),
      createElseEdge("repair", "done"),
    ],
    { tools: [{ type: "http", name: "refund", description: "Refunds the order", request: { url, body: {} } }] },
  );
}

test("plays the preemptive reply on a hit without regenerating it", async () => {
  fixture.openai.registerIntent("I want my money back", { matches: "refund" });
  const caller = await fixture.startPhoneCall(buildSupportDocument(fixture.app.script().url));
  await caller.waitForPlayedText("How can I help?");
  const initialResponseCount = fixture.openai.responses.length;
  await caller.say("I want my money back");
  await caller.waitForPlayedText("Refunds here.");
  const refundResponses = fixture.openai.responses
    .slice(initialResponseCount)
    .filter(({ answer }) => answer?.text === "Refunds here.");
  expect(refundResponses.map(({ prompt }) => prompt.context.at(-1))).toMatchObject([
    { text: "I want my money back", isAudio: true },
  ]);
  expect((await fixture.waitForRecord(caller, ({ timings }) => timings.length)).timings[0]?.guess).toBe("right");
});

test("on a miss, does not play the preemptive reply, execute its tools or add it to the provider's history", async () => {
  const refundApi = fixture.app.script();
  const utterance = "it is broken, please mend it";
  fixture.openai.registerIntent(utterance, { matches: "repair" });
  const isRefundReplyComplete = () =>
    fixture.openai.responses.some(
      ({ answer, status }) => status === "completed" && answer?.calls?.[0]?.name === "refund",
    );
  fixture.openai.llm.handler = async ({ tools, forcedTool }) => {
    // The Director's decision cancels the mispredicted reply, so it waits until all of that reply has been sent.
    if (forcedTool) await waitUntil(isRefundReplyComplete);
    else if (tools.some(({ name }) => name === "refund"))
      return { text: "Your refund is on its way.", calls: [{ name: "refund", arguments: {} }] };
  };
  const caller = await fixture.startPhoneCall(buildSupportDocument(refundApi.url), { speech: { guesses: 2 } });
  await caller.waitForPlayedText("How can I help?");
  await caller.say(utterance);
  await caller.waitForPlayedText("Repairs here.");
  await caller.say("thank you");
  await caller.waitForHangup();

  expect(isRefundReplyComplete()).toBe(true);
  expect(caller.transcript).toBe("How can I help? Repairs here. Goodbye from done.");
  expect(refundApi.requests).toEqual([]);
  const history = fixture.openai.sessions.at(-1)!.history.map((item: any) => item.text ?? item.name);
  expect(history).toEqual(["How can I help?", utterance, "Repairs here."]);
  expect((await fixture.waitForRecord(caller)).timings[0]?.guess).toBe("wrong");
});

test("discards a preemptive reply to a partial utterance when speech resumes", async () => {
  const caller = await fixture.startPhoneCall(
    buildVoiceDocument(
      [buildQuestionNode("talk", "Go ahead.", { prompt: "Chat." }), buildEndNode("done")],
      [buildPromptEdge("talk", "Is finished", "done")],
    ),
  );
  await caller.waitForPlayedText("Go ahead.");
  await caller.say(["I would like", 440, "a blue one"]);
  await caller.waitForPlayedText("You said");
  expect(caller.transcript).toBe("Go ahead. You said: I would like a blue one");
  const record = await fixture.waitForRecord(caller, ({ transcript }) => transcript.length === 3);
  expect(getTranscriptLines(record)[1]).toBe("caller: I would like a blue one");
});

test("follows the same path when the provider rejects parallel responses", async () => {
  fixture.openai.faults.inject("refuse-parallel-responses", Infinity);
  fixture.openai.latency.set({ textResponse: 40, firstAudio: 40 });
  fixture.openai.registerIntent("I want my money back", { matches: "refund" });
  const caller = await fixture.startPhoneCall(buildSupportDocument(fixture.app.script().url));
  await caller.waitForPlayedText("How can I help?");
  await caller.say("I want my money back");
  await caller.waitForPlayedText("Refunds here.");
  await caller.say("thank you");
  await caller.waitForHangup();
  expect((await fixture.waitForRecord(caller)).path).toEqual(["menu", "refund", "done"]);
  fixture.expectedErrorCount = fixture.openai.getProtocolErrors().length;
});

test("caches a fixed line's audio across calls unless the model reworded it", async () => {
  const line = "Welcome to the only line of its kind.";
  const countSyntheses = () =>
    fixture.openai.responses.filter(({ prompt }) => prompt.instructions.includes(line)).length;
  const { number } = await fixture.publishWithNumber("twilio", buildVoiceDocument([buildEndNode("done", line)]));
  const getCallTranscript = async () => {
    const caller = fixture.dialNumber("twilio", number);
    await caller.waitForHangup();
    expect(getTranscriptLines(await fixture.waitForRecord(caller))).toEqual([`agent: ${caller.transcript}`]);
    return caller.transcript;
  };
  fixture.openai.faults.inject("reworded-line");
  expect(await getCallTranscript()).not.toBe(line);
  expect([await getCallTranscript(), await getCallTranscript(), countSyntheses()]).toEqual([line, line, 2]);
});

test("plays a line's static prefix from the cache while the rest is being synthesized", async () => {
  let isBlocked = true;
  fixture.openai.llm.handler = async ({ instructions }) => {
    if (instructions.includes("<line>You are 42")) await waitUntil(() => !isBlocked);
  };
  const document = buildVoiceDocument(
    [
      buildQuestionNode("ask", "How old are you?", { require: ["age"] }),
      buildEndNode("done", "That is old enough. You are {{age}}."),
    ],
    [createElseEdge("ask", "done")],
    { variables: [{ name: "age", type: "integer" }] },
  );
  const caller = await fixture.startPhoneCall(document);
  await caller.waitForPlayedText("How old are you?");
  await waitUntil(() =>
    fixture.openai.responses.find(({ answer, doneAt }) => doneAt && answer?.text === "That is old enough."),
  );
  await caller.say("forty two");
  await caller.waitForPlayedText("That is old enough.");
  isBlocked = false;
  await caller.waitForHangup();
  expect(caller.transcript).toBe("How old are you? That is old enough. You are 42.");
  expect(getTranscriptLines(await fixture.waitForRecord(caller)).at(-1)).toBe("agent: That is old enough. You are 42.");
});
