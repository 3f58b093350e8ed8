import { createElseEdge, createErrorEdge } from "../../support/edges.ts";

export const buildVoiceDocument = (nodes: any[], edges: object[] = [], overrides: object = {}) => ({
  format: 1,
  kind: "voice",
  start: nodes[0].id,
  nodes,
  edges,
  ...overrides,
});
export const buildQuestionNode = (id: string, firstMessage: string, overrides?: object) => ({
  id,
  type: "conversation",
  firstMessage,
  ...overrides,
});
/** Builds a node with a generated reply. The mock LLM returns the quoted `replyText`. */
export const buildGeneratedNode = (id: string, replyText: string, overrides?: object) => ({
  id,
  type: "conversation",
  prompt: `Say "${replyText}"`,
  ...overrides,
});
export const buildEndNode = (id: string, message = `Goodbye from ${id}.`) => ({
  id,
  type: "end",
  message,
  outcome: id,
});
export const buildPromptEdge = (from: string, condition: string, to: string, overrides?: object) => ({
  from,
  to,
  type: "prompt",
  condition,
  ...overrides,
});

export const LONG_LINE =
  "We are open every day of the week from early in the morning until late at night, and on most holidays too, " +
  "with a swimming pool, a sauna, a climbing wall, three studios, a cafe, free parking and towels for every member, " +
  "as well as classes for all ages and a personal trainer for your whole first month.";

export const buildGymDocument = (settings: object = {}) =>
  buildVoiceDocument(
    [
      buildQuestionNode("ask", "How old are you?", { require: ["age"], reprompt: "Your age, please?" }),
      buildEndNode("adult", "At {{age}} you can join today."),
      buildEndNode("minor"),
      buildQuestionNode("price", "It is thirty a month.", {
        global: { type: "keywords", keywords: ["how much"], cooldown: 2 },
      }),
    ],
    [{ from: "ask", to: "adult", type: "equation", condition: "{{age}} >= 18" }, createElseEdge("ask", "minor")],
    { variables: [{ name: "age", type: "integer" }], settings },
  );

/** Builds a workflow that collects `seats`, sends `request`, and reports success or failure. */
export const buildBookingDocument = (request: object, overrides?: object) =>
  buildVoiceDocument(
    [
      buildQuestionNode("ask", "How many seats?", { require: ["seats"] }),
      { id: "book", type: "request", request, ...overrides },
      buildQuestionNode("booked", "Booked for {{seats}}. Anything else?"),
      buildQuestionNode("sorry", "That failed with {{error.reason}}. Anything else?"),
      buildEndNode("done"),
    ],
    [
      createElseEdge("ask", "book"),
      createElseEdge("book", "booked"),
      createErrorEdge("book", "sorry"),
      createElseEdge("booked", "done"),
      createElseEdge("sorry", "done"),
    ],
    { variables: [{ name: "seats", type: "integer" }] },
  );

/** Builds a workflow with a fixed line, a request and a generated line, which continues if the request fails. */
export const buildChaosDocument = (url: string, timeoutMs: number) =>
  buildVoiceDocument(
    [
      buildQuestionNode("seats", "How many seats?", { require: ["seats"] }),
      { id: "book", type: "request", request: { url, body: { seats: "{{ seats }}" }, timeoutMs } },
      buildGeneratedNode("sure", "Is that all?", { require: ["all"] }),
      buildEndNode("done"),
    ],
    [
      createElseEdge("seats", "book"),
      createElseEdge("book", "sure"),
      createErrorEdge("book", "sure"),
      createElseEdge("sure", "done"),
    ],
    {
      variables: [
        { name: "seats", type: "integer" },
        { name: "all", type: "boolean" },
      ],
      settings: { silence: { seconds: 2, reminders: 5 } },
    },
  );
