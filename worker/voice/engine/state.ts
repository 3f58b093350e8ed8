import type { Json, JsonObject } from "../../graph/json.ts";
import type { Effect, GeneratedLine, PublicCallState } from "./types.ts";

/** Per-node state, from entry until an edge exits the node. It persists across a global's interruption. */
export interface Visit {
  /** Variables that this node extracted on an earlier visit and that have not been written since. */
  staleVariables: string[];
  /** The collector's failed attempt count. */
  failedAttemptCount: number;
  /** A collector's value pending confirmation, with the prompt edge selected in the same turn. */
  readBack?: { value: Json; edgeId?: string };
  /** True after a rejected read-back. Later read-backs spell the value. */
  wasRejected?: boolean;
  /** True once the collector has accepted a value. */
  accepted?: boolean;
}

/** The node and visit to restore when a global returns. */
interface ReturnPoint {
  node: string;
  visit: Visit;
  /** The globals fired since the interruption. Their cooldowns start on return. */
  globals: string[];
  /** True if the caller interrupted before the node's question was played. */
  isPromptPending: boolean;
}

/** The purpose of the outstanding decision request. */
export type PendingDecision = { about: "variables" | "edges" } | { about: "tools"; line: GeneratedLine };

/** The engine state of a call. Plain JSON, so serialization does not change its behavior. */
export interface CallState extends PublicCallState {
  format: 2;
  visit: Visit;
  returnPoint?: ReturnPoint;
  pendingDecision?: PendingDecision;
  /** The id of the node that last wrote each variable. */
  variableSources: Record<string, string>;
  /** The previous values of the variables overwritten in this turn. */
  previousValues: JsonObject;
  /** The last turn of each active cooldown, by global id. The global cannot fire until after that turn. */
  cooldownUntilTurn: Record<string, number>;
  /** The equation globals that were true at the last evaluation. */
  trueGlobalIds: string[];
  /** The ids of the equation globals that became true and have not yet fired. */
  pendingGlobalIds: string[];
  /** The most recent failure, with the id of the failed node. */
  error?: { nodeId: string; reason: string; status?: number };
  /** The number of nodes entered since the last user turn. */
  enteredNodeCount: number;
  /** The number of tool call rounds since the last user turn. */
  toolRoundCount: number;
  /** The number of silence reminders since the last user turn. */
  reminderCount: number;
  /** The number of requests sent on this call, used in idempotency keys. */
  requestCount: number;
}

export interface StepResult {
  state: CallState;
  effects: Effect[];
}

export function createInitialState(node: string, variables: JsonObject): CallState {
  return {
    format: 2,
    node,
    phase: "caller",
    turn: 0,
    variables,
    visit: { staleVariables: [], failedAttemptCount: 0 },
    variableSources: {},
    previousValues: {},
    cooldownUntilTurn: {},
    trueGlobalIds: [],
    pendingGlobalIds: [],
    enteredNodeCount: 0,
    toolRoundCount: 0,
    reminderCount: 0,
    requestCount: 0,
  };
}

/**
 * Returns the own property `key` of `record`. Ignores the prototype, because a node or variable may be named
 * `constructor`.
 */
export function getOwnProperty<Value>(record: Record<string, Value>, key: string): Value | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}
