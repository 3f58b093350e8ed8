import { isJsonObject, type Json, type JsonObject } from "../../../graph/json.ts";

/** How the fields of one format 1 object map to format 2. Fields that are not listed are copied. */
interface Migration {
  renames?: Record<string, string>;
  /** Nested migrations, keyed by new field name. Each applies to the field's object, or to each object in its array. */
  children?: Record<string, Migration>;
  /** Mappings from old to new scalar values, keyed by new field name. */
  values?: Record<string, Record<string, Json>>;
}

const LINE: Migration = {
  renames: { opens: "isPrompt", shared: "isCacheable", lead: "staticPrefix", spoken: "ttsText" },
};

const VISIT: Migration = {
  renames: { stale: "staleVariables", failures: "failedAttemptCount", refused: "wasRejected" },
};

const EFFECT: Migration = {
  renames: { inquiry: "decisionRequest" },
  children: { filler: LINE },
  values: { type: { consult: "decide" } },
};

const ENGINE_STATE: Migration = {
  renames: {
    place: "returnPoint",
    consulting: "pendingDecision",
    sources: "variableSources",
    replaced: "previousValues",
    cooling: "cooldownUntilTurn",
    holding: "trueGlobalIds",
    due: "pendingGlobalIds",
    entered: "enteredNodeCount",
    toolRounds: "toolRoundCount",
    reminders: "reminderCount",
    requests: "requestCount",
  },
  children: {
    visit: VISIT,
    returnPoint: { renames: { unasked: "isPromptPending" }, children: { visit: VISIT } },
    pendingDecision: { children: { line: LINE } },
  },
  values: { phase: { consult: "decide" }, format: { 1: 2 } },
};

const CHECKPOINT: Migration = {
  renames: { unheard: "pendingLines", left: "disconnectOutcome", pending: "pendingEffect", tools: "pendingToolRound" },
  children: {
    state: ENGINE_STATE,
    pendingLines: LINE,
    pendingEffect: EFFECT,
    webhooks: EFFECT,
    pendingToolRound: {
      renames: { uses: "toolCalls" },
      children: { line: LINE, toolCalls: { renames: { offered: "definition" } } },
    },
  },
  values: { format: { 1: 2 } },
};

const CALL_CONFIG: Migration = { renames: { earlier: "initialHistory" }, values: { format: { 1: 2 } } };
const CALL_STATE: Migration = { renames: { standing: "finalState" }, children: { checkpoint: CHECKPOINT } };

/** Converts a call's stored configuration from format 1 to format 2. One in format 2 is unchanged. */
export function migrateCallConfig(config: JsonObject): Json {
  return applyMigration(config, CALL_CONFIG);
}

/** Converts a call's stored state from format 1 to format 2. One in format 2 is unchanged. */
export function migrateCallState(state: JsonObject): Json {
  return applyMigration(state, CALL_STATE);
}

function applyMigration(value: Json, migration: Migration): Json {
  if (Array.isArray(value)) return value.map((element) => applyMigration(element, migration));
  if (!isJsonObject(value)) return value;
  const fields = Object.entries(value).map(([oldName, field]) => {
    const name = migration.renames?.[oldName] ?? oldName;
    const child = migration.children?.[name];
    return [name, child ? applyMigration(field, child) : (migration.values?.[name]?.[String(field)] ?? field)];
  });
  return Object.fromEntries(fields);
}
