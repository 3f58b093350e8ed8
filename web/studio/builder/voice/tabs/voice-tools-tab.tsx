import type { ReactElement } from "react";
import type { Tool } from "../../../../../worker/graph/tool.ts";
import type { FormProps } from "../../editor-definition.ts";
import { ToolsTab } from "../../tools/tools-tab.tsx";
import { renameToolReferences } from "../rename.ts";
import { ResponseMapping } from "../response-mapping.tsx";

/**
 * Renders a tool's test request and response mapping. MCP servers are tested from a request node instead, because the
 * node specifies the `operation`.
 */
function ToolResult({ value: tool, onChange }: FormProps<Tool>): ReactElement {
  return (
    <ResponseMapping
      test={tool.type === "mcp" ? undefined : { tool }}
      value={tool.map}
      onChange={(map) => onChange({ map })}
    />
  );
}

export function VoiceToolsTab(): ReactElement {
  return <ToolsTab renameReferences={renameToolReferences} Result={ToolResult} />;
}
