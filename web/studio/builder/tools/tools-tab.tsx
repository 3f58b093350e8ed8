import { Wrench } from "lucide-react";
import { type ReactElement, useState } from "react";
import { Badge } from "../../ui/badge.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { Declarations } from "../fields/declarations.tsx";
import { Section } from "../fields/section.tsx";
import { AddToolMenu, TOOL_TYPES } from "./add-tool-menu.tsx";
import { ToolEditor, type ToolEditorOptions } from "./tool-editor.tsx";
import { useTools, type WithTools } from "./use-tools.ts";

export function ToolsTab<Document extends WithTools>(editorOptions: ToolEditorOptions<Document>): ReactElement {
  const { tools, editTools } = useTools();
  const [expandedIndex, setExpandedIndex] = useState<number>();
  const addMenu = <AddToolMenu onAdded={(names) => setExpandedIndex(names.length === 1 ? tools.length : undefined)} />;

  return (
    <>
      <Section title="Tools" description="Declare a system once, then call it from any node." action={addMenu} />
      {tools.length === 0 && (
        <EmptyState icon={Wrench} title="No tools yet">
          Add an HTTP endpoint or an MCP server, or paste an OpenAPI document to declare its endpoints.
        </EmptyState>
      )}
      <Declarations
        itemLabel="tool"
        items={tools}
        expandedIndex={expandedIndex}
        onOpen={setExpandedIndex}
        onRemove={(index) => editTools((currentTools) => currentTools.toSpliced(index, 1))}
        renderBadges={(tool) => <Badge>{TOOL_TYPES[tool.type].badge}</Badge>}
      >
        {(_, index) => <ToolEditor index={index} {...editorOptions} />}
      </Declarations>
    </>
  );
}
