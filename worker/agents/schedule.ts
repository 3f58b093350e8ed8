import { isJsonObject, type Json } from "../graph/json.ts";
import { computeReachability, type GraphIndex, type IndexedEdge, type IndexedNode } from "./graph-index.ts";

/** Maximum combined input size of one node. Each diamond of pass-through nodes doubles the size. */
const MAX_INPUT_CHARACTERS = 16 * 1024 * 1024;

/** A value and its cached JSON length. */
export interface SizedValue {
  value: Json;
  size: number;
}

export type Outcome =
  { state: "completed"; output: SizedValue; case?: string } | { state: "failed"; error: string } | { state: "skipped" };

export type ScheduleDecision =
  { action: "run"; input: SizedValue } | { action: "skip" } | { action: "fail"; error: string };

/**
 * Tracks which nodes are ready, using only node outcomes. It is mutated incrementally, so a run visits each edge once.
 */
export interface Schedule {
  /** The nodes reachable from the selected Start node by edges of any type. */
  reachable: Set<IndexedNode>;
  /** For each node that is not ready, the count of its leading incoming edges that are resolved. */
  waiting: Map<IndexedNode, number>;
  /** Maps each resolved edge to its value, or to null if it was skipped. */
  edges: Map<IndexedEdge, SizedValue | null>;
  ready: Map<IndexedNode, ScheduleDecision>;
  outcomes: Map<IndexedNode, Outcome>;
  /** The first failure that had no error edge. */
  failure: string | undefined;
}

export function toSizedValue(value: Json): SizedValue {
  return { value, size: JSON.stringify(value).length };
}

export function createSchedule(start: IndexedNode, input: Json): Schedule {
  const { scheduled, reachable } = computeReachability([start]);
  const waiting = new Map<IndexedNode, number>();
  const edges = new Map<IndexedEdge, SizedValue | null>();
  for (const indexedNode of scheduled) {
    if (indexedNode !== start) waiting.set(indexedNode, 0);
    for (const indexedEdge of indexedNode.incoming) if (!scheduled.has(indexedEdge.from)) edges.set(indexedEdge, null);
  }
  const ready = new Map<IndexedNode, ScheduleDecision>([[start, { action: "run", input: toSizedValue(input) }]]);
  return { reachable, waiting, edges, ready, outcomes: new Map(), failure: undefined };
}

/** Resolves the node's outgoing edges, and adds each target node that becomes ready to `schedule.ready`. */
export function resolveOutgoingEdges(schedule: Schedule, indexedNode: IndexedNode, outcome: Outcome): void {
  schedule.outcomes.set(indexedNode, outcome);
  if (outcome.state === "failed" && !hasErrorEdge(indexedNode))
    schedule.failure ??= `${indexedNode.node.id}: ${outcome.error}`;
  for (const indexedEdge of indexedNode.outgoing) schedule.edges.set(indexedEdge, getEdgeValue(indexedEdge, outcome));
  for (const { to } of indexedNode.outgoing) updateReadiness(schedule, to);
}

/** Returns the value of a failed node's error edges. Templates read the same value under the node's id. */
export function createErrorValue(nodeId: string, message: string): Json {
  return { error: { node: nodeId, message } };
}

/** Returns the outputs of completed sink nodes in document order, or an error if they exceed `MAX_INPUT_CHARACTERS`. */
export function getSinkOutputs(graphIndex: GraphIndex, { outcomes }: Schedule): { values: Json[]; error?: string } {
  const sinks = [...graphIndex.indexedNodes.values()].filter(({ outgoing }) =>
    outgoing.every(({ edge }) => edge.type === "error"),
  );
  const outputs = sinks
    .map((indexedNode) => outcomes.get(indexedNode))
    .flatMap((outcome) => (outcome?.state === "completed" ? outcome.output : []));
  if (sumSizes(outputs) <= MAX_INPUT_CHARACTERS) return { values: outputs.map(({ value }) => value) };
  return { values: [], error: "The combined size of the sink nodes' outputs exceeds the limit of 16 MB." };
}

function sumSizes(values: SizedValue[]): number {
  return values.reduce((sum, { size }) => sum + size, 0);
}

function hasErrorEdge({ outgoing }: IndexedNode): boolean {
  return outgoing.some(({ edge }) => edge.type === "error");
}

function getEdgeValue({ edge }: IndexedEdge, outcome: Outcome): SizedValue | null {
  if (edge.type === "error")
    return outcome.state === "failed" ? toSizedValue(createErrorValue(edge.from, outcome.error)) : null;
  if (outcome.state !== "completed") return null;
  return edge.type === "parallel" || edge.case === outcome.case ? outcome.output : null;
}

/**
 * Updates whether `indexedNode` is ready. The `first` strategy does not wait for later edges: once all earlier edges
 * are skipped, they cannot change the result.
 */
function updateReadiness(schedule: Schedule, indexedNode: IndexedNode): void {
  let resolvedCount = schedule.waiting.get(indexedNode);
  if (resolvedCount === undefined) return;
  const isFirstStrategy = indexedNode.node.type === "merge" && indexedNode.node.strategy === "first";
  let decision: ScheduleDecision | undefined;
  for (
    let indexedEdge = indexedNode.incoming[resolvedCount];
    indexedEdge && !decision;
    indexedEdge = indexedNode.incoming[++resolvedCount]
  ) {
    const edgeValue = schedule.edges.get(indexedEdge);
    if (edgeValue === undefined) return void schedule.waiting.set(indexedNode, resolvedCount);
    if (isFirstStrategy && edgeValue && indexedEdge.edge.type !== "error")
      decision = { action: "run", input: edgeValue };
  }
  schedule.waiting.delete(indexedNode);
  schedule.ready.set(indexedNode, decision ?? decideAction(schedule, indexedNode));
}

function decideAction({ edges, outcomes }: Schedule, { node, incoming }: IndexedNode): ScheduleDecision {
  const strategy = node.type === "merge" ? (node.strategy ?? "auto") : undefined;
  const failedEdge =
    strategy && incoming.find(({ from }) => outcomes.get(from)?.state === "failed" && !hasErrorEdge(from));
  if (failedEdge)
    return { action: "fail", error: `Upstream node "${failedEdge.from.node.id}" failed and has no error edge.` };
  const inputs = incoming.flatMap((indexedEdge) => edges.get(indexedEdge) ?? []);
  const [first] = inputs;
  if (!first) return { action: "skip" };
  if (strategy === "first") return { action: "run", input: first };
  const size = sumSizes(inputs);
  if (size > MAX_INPUT_CHARACTERS)
    return { action: "fail", error: "The combined size of the node's inputs exceeds the limit of 16 MB." };
  const values = inputs.map(({ value }) => value);
  return { action: "run", input: { value: strategy === "collect" ? values : mergeOutputs(values), size } };
}

/**
 * Implements the `auto` merge strategy: merges objects by key, concatenates arrays, and collects other values in an
 * array.
 */
export function mergeOutputs(values: Json[]): Json {
  if (values.length <= 1) return values[0] ?? null;
  if (!values.every(isJsonObject)) return values.flat();
  const valuesByKey = new Map<string, Json[]>();
  for (const object of values) {
    for (const [key, value] of Object.entries(object)) {
      const keyValues = valuesByKey.get(key);
      if (keyValues) keyValues.push(value);
      else valuesByKey.set(key, [value]);
    }
  }
  return Object.fromEntries([...valuesByKey].map(([key, keyValues]) => [key, mergeOutputs(keyValues)]));
}
