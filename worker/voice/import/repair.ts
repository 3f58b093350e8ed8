import { assignEdgeIds } from "../../graph/edge-ids.ts";
import type { Issue } from "../../graph/issue.ts";
import { isJsonObject, mapStrings } from "../../graph/json.ts";
import { LIMITS } from "../../graph/limits.ts";
import { isEmpty, type Value } from "../../graph/value.ts";
import type { VoiceDocument, VoiceEdge } from "../document.ts";
import { isTimezone } from "../validator/settings.ts";
import { ImportError } from "./import-error.ts";
import type { Importer } from "./importer.ts";
import { extractArguments } from "./repairs/arguments.ts";
import { createCredentialRedactor } from "./repairs/credentials.ts";
import { repairDeadEnds } from "./repairs/dead-ends.ts";
import { repairEdges } from "./repairs/edges.ts";
import { repairRequests } from "./repairs/requests.ts";
import { TemplateTranslator } from "./repairs/template-translator.ts";
import { translateTexts } from "./repairs/texts.ts";
import type { WorkflowBuilder } from "./workflow-builder.ts";

/** Converts the builder's contents into a valid document. Graph repairs run first, on the untranslated vendor text. */
export function repairWorkflow(
  builder: WorkflowBuilder,
  importer: Importer,
): { draft: VoiceDocument; warnings: Issue[] } {
  const { settings } = builder;
  if (settings.timezone && !isTimezone(settings.timezone)) {
    builder.addWarning(undefined, "left-out", `"${settings.timezone}" is not a valid time zone and was not imported.`);
    settings.timezone = undefined;
  }
  repairEdges(builder);
  repairStart(builder);
  repairDeadEnds(builder);
  if (builder.edges.length > LIMITS.edges)
    throw new ImportError(`The imported flow has ${builder.edges.length} edges; the maximum is ${LIMITS.edges}.`, true);
  const credentials = repairRequests(builder);
  const translator = new TemplateTranslator(builder, importer);
  extractArguments(builder, translator);
  translateTexts(builder, translator);
  if (translator.usesClock) settings.timezone ??= importer.timezone;
  for (const variable of builder.variables.all)
    if (credentials.has(String(variable.default))) variable.default = undefined;
  return mapStrings({ draft: toDocument(builder), warnings: builder.warnings }, createCredentialRedactor(credentials));
}

function repairStart(builder: WorkflowBuilder): void {
  if (builder.nodes.has(builder.start ?? "")) return;
  const targetIds = new Set(builder.edges.map(({ to }) => to));
  const nodes = [...builder.nodes.values()];
  const startNode = nodes.find(({ id, type, global }) => !targetIds.has(id) && !global && type !== "end") ?? nodes[0];
  if (!startNode) throw new ImportError("The imported flow has no nodes.");
  builder.start = startNode.id;
  builder.addWarning(
    startNode.id,
    "changed",
    "The export specifies no start node, so this node was set as the start node.",
  );
}

function toDocument({ settings, variables, tools, start, nodes, edges, notes }: WorkflowBuilder): VoiceDocument {
  return omitEmptyFields({
    format: 1,
    kind: "voice",
    settings: omitEmptyFields(settings),
    variables: variables.all.map(omitEmptyFields),
    tools: tools.map(omitEmptyFields),
    start,
    nodes: [...nodes.values()].map(omitEmptyFields),
    edges: assignEdgeIds(edges as VoiceEdge[]).map(omitEmptyFields),
    notes: notes.map((note) => ({ ...omitEmptyFields(note), text: note.text })),
  });
}

/** Removes empty fields, since importers set every field. A request `body` is preserved verbatim. */
function omitEmptyFields<Fields extends object>(fields: Fields): Fields {
  const entries = Object.entries(fields).map(([key, value]) => {
    const isSchemaObject = ["request", "global", "silence"].includes(key) && isJsonObject(value);
    return [key, isSchemaObject ? omitEmptyFields(value) : value] as [string, Value];
  });
  return Object.fromEntries(
    entries.filter(([key, value]) => (key === "body" ? value !== undefined : !isEmpty(value))),
  ) as Fields;
}
