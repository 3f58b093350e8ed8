import type { UseQueryOptions } from "@tanstack/react-query";
import type { Workflow } from "../../../worker/api/schemas/workflow.ts";
import type { EditorDefinition } from "./editor-definition.ts";

/** Loaders keyed by the document's `kind`. Each kind also needs an entry in `canvas/appearances.ts`. */
const DEFINITION_LOADERS: Record<Workflow["kind"], () => Promise<EditorDefinition>> = {
  voice: async () => (await import("./voice/voice-editor-definition.ts")).voiceEditorDefinition,
  agent: async () => (await import("../agents/editor-definition.ts")).agentEditorDefinition,
};

/** Creates a query that imports the definition for `kind` only. */
export function createEditorDefinitionQuery(kind: Workflow["kind"]): UseQueryOptions<EditorDefinition> {
  return { queryKey: ["kind", kind], queryFn: DEFINITION_LOADERS[kind], staleTime: "static", structuralSharing: false };
}
