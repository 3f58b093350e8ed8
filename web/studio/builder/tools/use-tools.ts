import type { Tool } from "../../../../worker/graph/tool.ts";
import type { GraphDocument } from "../../canvas/graph.ts";
import { useDraft, useEditor } from "../state/context.ts";
import { applyPatch, omitIfEmpty } from "../state/patch.ts";

export type WithTools = GraphDocument & { tools?: Tool[] };

interface Tools {
  tools: Tool[];
  editTools(update: (tools: Tool[]) => Tool[], field?: string): void;
}

export function useTools(): Tools {
  const editor = useEditor();
  return {
    tools: useDraft((draft: WithTools) => draft.tools) ?? [],
    editTools: (update, field) =>
      editor.edit<WithTools>((draft) => applyPatch(draft, { tools: omitIfEmpty(update(draft.tools ?? [])) }), field),
  };
}
