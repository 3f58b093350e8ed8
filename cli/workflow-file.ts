import { z } from "zod";
import { createValidationError } from "../worker/api/errors.ts";
import { importObject } from "../worker/api/import-file.ts";
import type { ImportResult } from "../worker/api/schemas/import.ts";
import { assertMaxDepth } from "../worker/services/documents.ts";
import type { VoiceDocument } from "../worker/voice/document.ts";
import { readExport } from "../worker/voice/import/read-export.ts";
import { type Scenario, scenarioSchema } from "../worker/voice/scenarios/scenario.ts";
import { readInput } from "./read-input.ts";

export const WORKFLOW_FIELDS = ["name", "draft", "behavior", "speech", "scenarios"] as const;

/** The file format of `pull`. A plain document is read as a file with only `draft`. */
export type WorkflowFile = Pick<ImportResult, "name" | "draft" | "behavior" | "speech"> & { scenarios?: Scenario[] };

const listSchema = z.object({ scenarios: z.array(scenarioSchema).optional() });

function parseWithSchema<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const parsed = schema.safeParse(input);
  if (!parsed.success) throw createValidationError(parsed.error);
  return parsed.data;
}

async function readAndParse<Value>(file: string, parse: (bytes: Uint8Array) => Value): Promise<Value> {
  try {
    return parse(await readInput(file));
  } catch (error) {
    throw new Error(`${file}: ${(error as Error).message}`);
  }
}

export function parseWorkflow(bytes: Uint8Array): WorkflowFile {
  const file = readExport(bytes);
  const { source, name, draft, behavior, speech } = importObject(file);
  if (source !== "callsheet") throw new Error(`This is a ${source} export. Run callsheet import on it first.`);
  return { name, draft, behavior, speech, ...parseWithSchema(listSchema, file) };
}

export function readWorkflow(file: string): Promise<WorkflowFile> {
  return readAndParse(file, parseWorkflow);
}

export async function readVoiceWorkflow(file: string): Promise<WorkflowFile & { draft: VoiceDocument }> {
  const { draft, ...rest } = await readWorkflow(file);
  if (draft.kind === "voice") return { ...rest, draft };
  throw new Error(`${file}: expected a workflow of kind "voice", received "agent".`);
}

/** Reads a file that contains one scenario or an array of scenarios. */
export function readScenarios(file: string): Promise<Scenario[]> {
  return readAndParse(file, (bytes) => {
    const input: unknown = JSON.parse(new TextDecoder().decode(bytes));
    assertMaxDepth("The file", [input]);
    return Array.isArray(input)
      ? parseWithSchema(z.array(scenarioSchema), input)
      : [parseWithSchema(scenarioSchema, input)];
  });
}

export function formatJsonFile(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
