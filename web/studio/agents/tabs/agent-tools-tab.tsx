import type { ReactElement } from "react";
import type { Tool } from "../../../../worker/graph/tool.ts";
import type { FormProps } from "../../builder/editor-definition.ts";
import { ToolTest } from "../../builder/tools/tool-test.tsx";
import { ToolsTab } from "../../builder/tools/tools-tab.tsx";
import { renameToolReferences } from "../rename.ts";

/**
 * Renders a tool's test form. MCP servers are tested from a tool node instead, because the node specifies the
 * `operation`.
 */
export function AgentToolTest({ value: tool }: FormProps<Tool>): ReactElement | null {
  return tool.type === "mcp" ? null : <ToolTest tool={tool} />;
}

export function AgentToolsTab(): ReactElement {
  return <ToolsTab renameReferences={renameToolReferences} Result={AgentToolTest} />;
}
