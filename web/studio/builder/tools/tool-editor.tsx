import type { ComponentType, ReactElement } from "react";
import type { Tool } from "../../../../worker/graph/tool.ts";
import type { FormProps } from "../editor-definition.ts";
import { NameField } from "../fields/name-field.tsx";
import { useEditor } from "../state/context.ts";
import { applyPatch } from "../state/patch.ts";
import { ToolForm } from "./tool-form.tsx";
import { useTools, type WithTools } from "./use-tools.ts";

export interface ToolEditorOptions<Document> {
  /** Rewrites the nodes' references to the tool `from`. */
  renameReferences(document: Document, from: string, to: string): Document;
  /** Rendered after the tool's form: the test request and any kind-specific result handling. */
  Result: ComponentType<FormProps<Tool>>;
}

export function ToolEditor<Document extends WithTools>({
  index,
  renameReferences,
  Result,
}: ToolEditorOptions<Document> & { index: number }): ReactElement | null {
  const editor = useEditor();
  const { tools, editTools } = useTools();
  const tool = tools[index];
  if (!tool) return null;
  const names = tools.map(({ name }) => name);

  function renameTool(from: string, to: string): void {
    editor.edit<Document>((draft) => {
      const renamed = draft.tools?.map((tool) => (tool.name === from ? { ...tool, name: to } : tool));
      return renameReferences({ ...draft, tools: renamed }, from, to);
    });
  }

  const updateTool = (patch: Partial<Tool>): void =>
    editTools(
      (currentTools) => currentTools.with(index, applyPatch(currentTools[index] ?? tool, patch)),
      `tool ${index} ${Object.keys(patch)}`,
    );
  return (
    <>
      <NameField
        label="Name"
        value={tool.name}
        check={(name) =>
          !name ? "A tool needs a name" : names.includes(name) ? `${name} is already in use` : undefined
        }
        onRename={(to) => renameTool(tool.name, to)}
      />
      <ToolForm value={tool} onChange={updateTool} />
      <Result value={tool} onChange={updateTool} />
    </>
  );
}
