import { asNonBlankString, asObject } from "../../graph/coerce.ts";
import type { Issue } from "../../graph/issue.ts";
import type { JsonObject } from "../../graph/json.ts";
import { LIMITS } from "../../graph/limits.ts";
import type { VoiceDocument } from "../document.ts";
import { ImportError } from "./import-error.ts";
import type { Importer } from "./importer.ts";
import { createUnrecognizedFormatError } from "./read-export.ts";
import { repairWorkflow } from "./repair.ts";
import { blandImporter } from "./vendors/bland.ts";
import { dograhImporter } from "./vendors/dograh.ts";
import { pipecatImporter } from "./vendors/pipecat.ts";
import { retellImporter } from "./vendors/retell.ts";
import { vapiImporter } from "./vendors/vapi.ts";
import { WorkflowBuilder } from "./workflow-builder.ts";

export interface ImportedFlow {
  source: Importer["name"];
  name: string | undefined;
  draft: VoiceDocument;
  warnings: Issue[];
}

const IMPORTERS = [dograhImporter, pipecatImporter, blandImporter, retellImporter, vapiImporter];
/** The keys under which vendor APIs and dashboards nest the graph. */
const ENVELOPE_KEYS = ["workflow_definition", "workflow", "pathway", "pathway_data", "flow", "data"];

/** Converts a vendor's export to a draft. Throws `ImportError` if no importer recognizes `file`. */
export function importFlow(file: JsonObject): ImportedFlow {
  for (const graph of [file, ...ENVELOPE_KEYS.map((key) => asObject(file[key]))]) {
    const importer = IMPORTERS.find(({ canImport }) => canImport(graph));
    if (!importer) continue;
    const builder = new WorkflowBuilder();
    importer.readFlow(graph, builder);
    if (graph !== file) builder.warnUnsupportedFields(undefined, file, `id name ${ENVELOPE_KEYS.join(" ")}`);
    const { draft, warnings } = repairWorkflow(builder, importer);
    if (new TextEncoder().encode(JSON.stringify(draft)).length > LIMITS.documentBytes) {
      throw new ImportError(
        `The imported document exceeds the maximum size of ${LIMITS.documentBytes / 1024 / 1024} MB.`,
        true,
      );
    }
    return { source: importer.name, name: builder.name ?? asNonBlankString(file.name), draft, warnings };
  }
  throw createUnrecognizedFormatError(file);
}
