import type { JsonObject } from "../../worker/graph/json.ts";
import type { VoiceDocument } from "../../worker/voice/document.ts";
import type { CallerInput } from "../../worker/voice/history.ts";
import type { TurnResponse } from "../../worker/voice/record.ts";

export type TurnSummary = Pick<
  TurnResponse,
  "node" | "path" | "said" | "variables" | "ended" | "outcome" | "notices" | "transfer"
>;

/** A started text call, running locally from a file or on a server. */
export interface TextSession {
  greetingTurn: TurnSummary;
  submitTurn(input: CallerInput): Promise<TurnSummary>;
  hangUp(): Promise<void>;
}

export interface CallOptions {
  var?: string[];
  now?: string;
}

/** Parses `name=value` pairs. A value is parsed as JSON if its variable's type is integer, number, boolean or json. */
export function parseVariableFlags(pairs: string[] = [], document: VoiceDocument): JsonObject {
  const entries = pairs.map((pair) => {
    const [, name, text = ""] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (!name) throw new Error(`--var expects name=value, received "${pair}".`);
    const type = document.variables?.find((variable) => variable.name === name)?.type ?? "";
    try {
      return [name, ["integer", "number", "boolean", "json"].includes(type) ? JSON.parse(text) : text];
    } catch {
      throw new Error(`--var "${name}" must be of type ${type}.`);
    }
  });
  return Object.fromEntries(entries);
}
