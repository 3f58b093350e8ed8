import { createElseEdge, createErrorEdge } from "../../support/edges.ts";
import { buildEndNode, buildPromptEdge, buildQuestionNode, buildVoiceDocument } from "../call/documents.ts";

/** Builds a workflow with a prompt edge, a variable, a request, a transfer and a global. All lines are fixed. */
export function buildClinicDocument(url = "https://api.example.com/slots"): any {
  return buildVoiceDocument(
    [
      buildQuestionNode("hello", "Hello {{name}}. How can I help?"),
      buildQuestionNode("day", "Which day suits you?", { require: ["day"] }),
      { id: "look", type: "request", request: { url, query: { day: "{{day}}" } }, map: { time: "slots[0]" } },
      buildEndNode("booked", "Booked for {{day}} at {{time}}."),
      { id: "desk", type: "transfer", to: "+14155550100", message: "One moment." },
      buildEndNode("sorry", "The desk is {{error.reason}}."),
      buildQuestionNode("price", "A visit is forty dollars.", { global: { type: "keywords", keywords: ["price"] } }),
    ],
    [
      buildPromptEdge("hello", "Wants an appointment", "day", { id: "wants", examples: ["an appointment"] }),
      { ...createElseEdge("day", "look"), id: "has_day" },
      { ...createElseEdge("look", "booked"), id: "found" },
      { ...createErrorEdge("look", "desk"), id: "down" },
      { ...createErrorEdge("desk", "sorry"), id: "nobody" },
    ],
    {
      variables: [
        { name: "name", type: "string", input: true, default: "there" },
        { name: "day", type: "date" },
        { name: "time", type: "time" },
      ],
    },
  );
}

/** Fixed scenario timestamp (a Monday). */
export const NOW = "2027-03-08T15:00:00Z";

export function buildBookingScenario(overrides: object = {}): any {
  return {
    format: 1,
    name: "Books tomorrow",
    now: NOW,
    variables: { name: "Sam" },
    tools: { look: { response: { slots: ["09:30"] } } },
    opening: { expect: { said: ["Hello Sam. How can I help?"] } },
    turns: [
      { text: "an appointment", expect: { node: "day" } },
      { text: "tomorrow", expect: { path: ["look", "booked"], variables: { day: "2027-03-09" } } },
    ],
    expect: { outcome: "booked", says: ["at 09:30"] },
    ...overrides,
  };
}

export function cloneAndEdit(document: any, edit: (copy: any) => unknown) {
  const copy = structuredClone(document);
  edit(copy);
  return copy;
}
