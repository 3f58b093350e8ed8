import { expect, test } from "vitest";
import type { MockIntent } from "../../mocks/llm/intents.ts";
import { createElseEdge } from "../../support/edges.ts";
import {
  buildEndNode,
  buildGeneratedNode,
  buildGymDocument,
  buildPromptEdge,
  buildQuestionNode,
  buildVoiceDocument,
  LONG_LINE,
} from "./documents.ts";
import { filterEvents, getTranscriptLines, type setUpCallFixture, type TransportName } from "./fixture.ts";

/** The interface that the contract tests require of a speech provider's mock. */
export interface ProviderUnderTest {
  /** The workflow's speech settings. */
  speech: object;
  registerIntent(text: string, intent: MockIntent): void;
  /** Closes every open connection to simulate a network failure. */
  dropConnections(): void;
}

/** Registers the tests that every speech provider must pass on any transport. */
export function runProviderContractTests(
  fixture: ReturnType<typeof setUpCallFixture>,
  transport: TransportName,
  getProvider: () => ProviderUnderTest,
) {
  const startCall = (document: object) => fixture.startCall(transport, document, { speech: getProvider().speech });

  test("greets, reprompts on an unclear answer, returns from a global, transitions and plays the full end message", async () => {
    const caller = await startCall(buildGymDocument());
    await caller.waitForPlayedText("How old are you?");
    await caller.say("I'm not sure");
    await caller.waitForPlayedText("Your age, please?");
    await caller.say("how much is it");
    await caller.waitForPlayedText("It is thirty a month.");
    await caller.waitForPlayedText("Your age, please?");
    await caller.say("forty two");
    await caller.waitForHangup();
    expect(caller.playedLines.at(-1)).toMatchObject({ text: "At 42 you can join today.", complete: true });
    expect(caller.endedBy).toBe("agent");
    expect(await fixture.waitForRecord(caller)).toMatchObject({
      outcome: "adult",
      variables: { age: 42 },
      path: ["ask", "price", "ask", "adult"],
    });
  });

  test("plays only the reply of the node that the Director selects", async () => {
    getProvider().registerIntent("my card was charged twice", { matches: "billing" });
    const caller = await startCall(
      buildVoiceDocument(
        [
          buildGeneratedNode("menu", "Menu here."),
          buildGeneratedNode("sales", "Sales here."),
          buildGeneratedNode("billing", "Billing here."),
          buildEndNode("done"),
        ],
        [
          buildPromptEdge("menu", "Wants sales", "sales"),
          buildPromptEdge("menu", "Wants billing", "billing"),
          createElseEdge("sales", "done"),
          createElseEdge("billing", "done"),
        ],
      ),
    );
    await caller.waitForPlayedText("Menu here.");
    await caller.say("my card was charged twice");
    await caller.waitForPlayedText("Billing here.");
    expect(caller.transcript).toBe("Menu here. Billing here.");
  });

  test("executes a node's tool once and speaks its result", async () => {
    const orderApi = fixture.app.script({ json: { state: "shipped" } });
    getProvider().registerIntent("where is my order", { calls: { name: "find_order", arguments: { id: "A7" } } });
    const tool = {
      type: "http",
      name: "find_order",
      description: "Finds an order",
      parameters: { type: "object", properties: { id: { type: "string" } } },
      request: { url: orderApi.url, body: { id: "{{ args.id }}" } },
    };
    const caller = await startCall(
      buildVoiceDocument(
        [
          buildQuestionNode("help", "How can I help?", { prompt: "Help with orders.", tools: ["find_order"] }),
          buildEndNode("done"),
        ],
        [buildPromptEdge("help", "Is finished", "done")],
        { tools: [tool] },
      ),
    );
    await caller.waitForPlayedText("How can I help?");
    await caller.say("where is my order");
    await caller.waitForPlayedText("shipped");
    expect(orderApi.requests.map(({ body }) => body)).toEqual([{ id: "A7" }]);
  });

  test("continues at the same node after the provider disconnects", async () => {
    const caller = await startCall(buildGymDocument());
    await caller.waitForPlayedText("How old are you?");
    await caller.say("I'm not sure");
    await caller.waitForPlayedText("Your age, please?");
    getProvider().dropConnections();
    await caller.say("thirty one");
    await caller.waitForHangup();
    expect(getTranscriptLines(await fixture.waitForRecord(caller)).slice(-2)).toEqual([
      "caller: thirty one",
      "agent: At 31 you can join today.",
    ]);
  });
}

/** Registers the test that depends on the transport and on the audio formats of the STT and TTS services. */
export function runBargeInTest(fixture: ReturnType<typeof setUpCallFixture>, transport: TransportName, speech: object) {
  test("clears buffered audio on barge-in and records only the played text", async () => {
    const caller = await fixture.startCall(
      transport,
      buildVoiceDocument(
        [buildQuestionNode("tour", LONG_LINE), buildEndNode("done")],
        [createElseEdge("tour", "done")],
      ),
      { speech },
    );
    await caller.waitForPlayingText("early in the morning");
    await caller.interrupt("that is enough");
    await caller.waitForHangup();
    const [interruptedLine] = caller.playedLines;
    expect([caller.clearCount, interruptedLine?.complete]).toEqual([1, false]);
    const record = await fixture.waitForRecord(caller);
    expect(getTranscriptLines(record)[1]).toBe("caller: that is enough");
    expect(caller.playedLines.at(-1)).toMatchObject({ text: "Goodbye from done.", complete: true });
    const [agentEvent] = filterEvents(record, "agent");
    expect(agentEvent.interrupted).toBe(true);
    expect(agentEvent.text).toContain("We are open every day");
    expect(agentEvent.text.length).toBeLessThanOrEqual(interruptedLine!.text.length + 2);
  });
}
