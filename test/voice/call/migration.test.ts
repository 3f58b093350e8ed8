import { expect, test } from "vitest";
import { migrateCallConfig, migrateCallState } from "../../../worker/voice/call/storage/migration.ts";

/** Variables and tool arguments whose names equal old field names. */
const USER_DATA = { place: "Leeds", stale: true, type: "consult", tools: [{ offered: 1 }] };
const fixedLine = { nodeId: "a", kind: "fixed", text: "At 9", bargeIn: true };
const generatedLine = { nodeId: "a", kind: "generated", instructions: "Help.", tools: [], bargeIn: true };
const oldLine = { ...fixedLine, spoken: "At nine", shared: false, lead: "At", opens: true };
const newLine = { ...fixedLine, ttsText: "At nine", isCacheable: false, staticPrefix: "At", isPrompt: true };
const oldVisit = { stale: ["day"], failures: 2, refused: true, readBack: { value: USER_DATA } };
const newVisit = { staleVariables: ["day"], failedAttemptCount: 2, wasRejected: true, readBack: { value: USER_DATA } };

const oldCheckpoint = {
  format: 1,
  history: [{ role: "tool", name: "find", args: USER_DATA, result: "{}" }],
  unheard: [oldLine],
  pending: { type: "consult", inquiry: { nodeId: "a" } },
  webhooks: [{ type: "request", filler: oldLine }],
  tools: { key: "k", line: { ...generatedLine, opens: true }, uses: [{ name: "find", offered: { name: "find" } }] },
  left: "hang-up",
  state: {
    format: 1,
    node: "a",
    phase: "consult",
    turn: 3,
    variables: USER_DATA,
    visit: oldVisit,
    place: { node: "b", visit: oldVisit, globals: ["g"], unasked: true },
    consulting: { about: "tools", line: { ...generatedLine, opens: true } },
    sources: { place: "a" },
    replaced: USER_DATA,
    cooling: { due: 4 },
    holding: ["h"],
    due: ["d"],
    entered: 1,
    toolRounds: 2,
    reminders: 3,
    requests: 4,
  },
};

const newCheckpoint = {
  format: 2,
  history: oldCheckpoint.history,
  pendingLines: [newLine],
  pendingEffect: { type: "decide", decisionRequest: { nodeId: "a" } },
  webhooks: [{ type: "request", filler: newLine }],
  pendingToolRound: {
    key: "k",
    line: { ...generatedLine, isPrompt: true },
    toolCalls: [{ name: "find", definition: { name: "find" } }],
  },
  disconnectOutcome: "hang-up",
  state: {
    format: 2,
    node: "a",
    phase: "decide",
    turn: 3,
    variables: USER_DATA,
    visit: newVisit,
    returnPoint: { node: "b", visit: newVisit, globals: ["g"], isPromptPending: true },
    pendingDecision: { about: "tools", line: { ...generatedLine, isPrompt: true } },
    variableSources: { place: "a" },
    previousValues: USER_DATA,
    cooldownUntilTurn: { due: 4 },
    trueGlobalIds: ["h"],
    pendingGlobalIds: ["d"],
    enteredNodeCount: 1,
    toolRoundCount: 2,
    reminderCount: 3,
    requestCount: 4,
  },
};

test.each([
  [1, oldCheckpoint],
  [2, newCheckpoint],
])(
  "migrateCallState converts a checkpoint in format %i to format 2, and leaves user data unchanged",
  (_, checkpoint) => {
    expect(migrateCallState({ checkpoint })).toEqual({ checkpoint: newCheckpoint });
  },
);

test("migrateCallState converts the state of a call that has ended", () => {
  expect(migrateCallState({ standing: { variables: USER_DATA } })).toEqual({ finalState: { variables: USER_DATA } });
});

test("migrateCallState leaves the variables of a ringing call unchanged", () => {
  expect(migrateCallState({ ringing: USER_DATA })).toEqual({ ringing: USER_DATA });
});

test("migrateCallConfig renames the initial history, and leaves the document's format unchanged", () => {
  const history = [{ role: "caller", text: "Hello" }];
  expect(migrateCallConfig({ format: 1, document: { format: 1 }, earlier: history })).toEqual({
    format: 2,
    document: { format: 1 },
    initialHistory: history,
  });
});
