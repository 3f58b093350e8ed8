import { asObject } from "../graph/coerce.ts";
import type { JsonObject } from "../graph/json.ts";
import { normalizeDocument } from "../services/documents.ts";
import { importFlow } from "../voice/import/import-flow.ts";
import { readExport } from "../voice/import/read-export.ts";
import { createValidationError } from "./errors.ts";
import { type ImportResult, importResultSchema } from "./schemas/import.ts";

const nativeExportSchema = importResultSchema.pick({ name: true, draft: true, behavior: true, speech: true });

/**
 * Converts an export to a draft. Throws `ImportError` for an unrecognized file, and `ApiError` for an invalid Callsheet
 * export.
 */
export function importFile(bytes: ArrayBuffer | Uint8Array): ImportResult {
  return importObject(readExport(bytes));
}

export function importObject(file: JsonObject): ImportResult {
  return parseNativeExport(file) ?? importFlow(file);
}

/** Parses a Callsheet document, or a workflow or template that contains one. */
function parseNativeExport(file: JsonObject): ImportResult | undefined {
  const draft = [file, asObject(file.draft), asObject(file.document)].find(
    (candidate) => "format" in candidate && "kind" in candidate,
  );
  if (!draft) return undefined;
  const parsed = nativeExportSchema.safeParse(draft === file ? { draft } : { ...file, draft });
  if (!parsed.success) throw createValidationError(parsed.error);
  return { source: "callsheet", ...parsed.data, draft: normalizeDocument(parsed.data.draft), warnings: [] };
}
