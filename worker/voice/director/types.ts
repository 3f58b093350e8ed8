import type { Json, JsonObject } from "../../graph/json.ts";
import type { Variable } from "../variable.ts";

/** The date, time zone, region and language in which a turn is parsed. */
export interface Locale {
  /** The current date in the workflow's time zone, in YYYY-MM-DD format. */
  today: string;
  timezone: string;
  /** An ISO 3166-1 alpha-2 code. Determines the phone number format and the date field order. */
  region: string;
  language?: string;
}

/** A variable to extract, with its options rendered. */
export interface VariableSpec extends Pick<Variable, "name" | "type" | "description" | "min" | "max" | "sensitive"> {
  options?: { label: string; value: Json }[];
}

/** A prompt edge or a prompt global. */
export interface Intent {
  id: string;
  condition: string;
  examples: string[];
  digits?: string;
}

/** The variables to extract and the intents to classify before the engine can route. */
export interface DecisionRequest {
  /** `conversation` for an internal node, and `turn` for a node that waits for the caller. */
  scope: "turn" | "conversation";
  nodeId: string;
  locale: Locale;
  variables: VariableSpec[];
  edges: Intent[];
  globals: Intent[];
  /** The value pending confirmation. Set while a collector awaits a yes or no. */
  readBack?: Json;
  /** The classifier timeout, if the workflow sets one. */
  deadlineMs?: number;
}

export interface Decision {
  values: JsonObject;
  edgeId?: string;
  globalIds?: string[];
  /** Whether the caller confirmed the read-back. */
  confirmed?: boolean;
}

export type DecisionSource = "none" | "rules" | "model";

export interface RuleResult {
  decision: Decision;
  /** True if the rules covered every token, so no classifier request is needed. */
  complete: boolean;
}
