import { expect, test } from "vitest";
import { buildCallOverlay, computeReplayState, groupByTurn } from "../../../web/studio/call-log/replay-state.ts";

const buildEvents = (...payloads: object[]): any[] =>
  payloads.map((payload, sequence) => ({ sequence, turn: 0, atMs: 0, ...payload }));

test("computeReplayState omits null variables and retains 0 and false", () => {
  const events = buildEvents(
    { type: "variables", values: { slot: "15:00", seats: 3 } },
    { type: "variables", values: { slot: null, seats: 0, member: false } },
  );
  expect(computeReplayState(events).variables).toEqual({ seats: 0, member: false });
});

test("buildCallOverlay highlights the path, the current node and a failed request", () => {
  const events = buildEvents(
    { type: "entered", nodeId: "lookup", via: "start" },
    { type: "tool", nodeId: "lookup", ok: false },
    { type: "entered", nodeId: "sorry", via: "edge", edgeId: "failed" },
  );
  expect(buildCallOverlay(events)).toMatchObject({
    liveNode: "sorry",
    highlightedNodes: ["lookup", "sorry"],
    highlightedEdges: ["failed"],
    nodes: { lookup: { tone: "failed" } },
  });
});

test("groupByTurn sorts by turn number when events are logged out of order", () => {
  const turns = groupByTurn(buildEvents({ type: "caller", turn: 1 }, { type: "agent", turn: 0 }));
  expect(turns.map(([turn, [firstEvent]]) => [turn, firstEvent?.type])).toEqual([
    [0, "agent"],
    [1, "caller"],
  ]);
});
