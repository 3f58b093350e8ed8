import type { AsyncEffect, EffectOf } from "../../engine/effects.ts";
import type { CallState } from "../../engine/state.ts";
import type { GeneratedLine, Line } from "../../engine/types.ts";
import type { HistoryEntry } from "../../history.ts";
import type { ResolvedToolCall } from "../output/speech-handle.ts";

export type TransferEffect = EffectOf<"transfer">;

/** The tool calls made by one generated line. */
export interface ToolRound {
  line: GeneratedLine;
  toolCalls: ResolvedToolCall[];
  /** Prefix of the tool calls' idempotency keys. */
  key: string;
}

/** The stored state from which a call resumes. Its field names are part of the stored format. */
export interface Checkpoint {
  format: 2;
  state: CallState;
  history: HistoryEntry[];
  /** The lines that have not played yet. */
  pendingLines: Line[];
  /** The effect whose result the engine is waiting for. */
  pendingEffect?: AsyncEffect;
  /** Requests with `wait: false`, until their results are in the log. */
  webhooks?: EffectOf<"request">[];
  pendingToolRound?: ToolRound;
  /** The outcome to record after a disconnect if the workflow sets none. */
  disconnectOutcome?: string;
}
