import { expect, test } from "vitest";
import { applyEvent, type Turn } from "../../../web/studio/chat/transcript.ts";

function reduceEvents(...events: object[]): Turn[] {
  const turns = new Map<string, Turn>();
  for (const event of events) applyEvent(turns, { runId: "run", ...event } as any);
  return [...turns.values()];
}
const createEvent = (id: string, type: string, fields = {}) => ({ type, nodeId: id, nodeRunId: id, ...fields });

test("separates parallel streams, clears streamed text on retry and replaces it on reply", () => {
  const [turn] = reduceEvents(
    createEvent("a", "delta", { text: "Wro" }),
    createEvent("b", "delta", { text: "Hel" }),
    createEvent("a", "retry"),
    createEvent("a", "delta", { text: "Right" }),
    createEvent("b", "reply", { text: "Hello", toolCalls: [] }),
  );
  expect([...turn!.steps.values()]).toMatchObject([
    { streamed: "Right", rounds: [] },
    { streamed: "", rounds: [{ text: "Hello" }] },
  ]);
});

test("retains an approval while its node is blocked and removes it when the node stops", () => {
  const approvalEvents = [
    createEvent("refund", "approval", { id: "one" }),
    createEvent("refund", "node", { state: "blocked" }),
  ];
  expect(reduceEvents(...approvalEvents)[0]!.approvals).toMatchObject([{ id: "one" }]);
  expect(reduceEvents(...approvalEvents, createEvent("refund", "node", { state: "stopped" }))[0]!.approvals).toEqual(
    [],
  );
});

test("lists a handoff agent at the top level and nests a sync agent under its tool call", () => {
  const toolCalls = [0, 1].map((call) => ({ call, name: "agent", args: {} }));
  const [turn] = reduceEvents(
    createEvent("desk", "reply", { text: "", toolCalls }),
    createEvent("asked", "called", { parentId: "desk", call: 0, mode: "sync" }),
    createEvent("heir", "called", { parentId: "desk", call: 1, mode: "handoff" }),
  );
  expect([...turn!.steps.values()].filter(({ isNested }) => !isNested).map(({ id }) => id)).toEqual(["desk", "heir"]);
  expect(turn!.steps.get("desk")!.rounds[0]!.uses[0]!.child?.id).toBe("asked");
});
