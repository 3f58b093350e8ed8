import type { JsonObject } from "../../graph/json.ts";
import type { WorkflowBuilder } from "./workflow-builder.ts";

export interface Importer {
  name: "retell" | "vapi" | "bland" | "pipecat" | "dograh";
  canImport(file: JsonObject): boolean;
  /** Maps `file` into `builder`. Performs no repairs. */
  readFlow(file: JsonObject, builder: WorkflowBuilder): void;
  /** The Callsheet paths for each of the vendor's built-in variables. */
  builtIns?: Record<string, string[]>;
  /** The vendor's default time zone. */
  timezone?: string;
  /** Whether the vendor's templates may contain Liquid blocks. */
  usesLiquid?: boolean;
}

export const CLOCK_PATHS = ["now.weekday", "now.date", "now.time"];
