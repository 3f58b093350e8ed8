import { Bot, FileJson, Plug, Plus, Webhook } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Tool } from "../../../../worker/graph/tool.ts";
import { Button } from "../../ui/button.tsx";
import { Menu, MenuItem, MenuSeparator } from "../../ui/menu.tsx";
import { generateUniqueName } from "../state/names.ts";
import { OpenApiDialog } from "./openapi-dialog.tsx";
import { useTools } from "./use-tools.ts";

export const TOOL_TYPES = {
  http: { title: "HTTP endpoint", badge: "HTTP", icon: Webhook, name: "endpoint" },
  mcp: { title: "MCP server", badge: "MCP", icon: Plug, name: "server" },
  workflow: { title: "Agent workflow", badge: "Workflow", icon: Bot, name: "workflow" },
};

export function AddToolMenu({ onAdded }: { onAdded(names: string[]): void }): ReactElement {
  const { tools, editTools } = useTools();
  const [isImporting, setIsImporting] = useState(false);

  function addTools(newTools: Tool[]): void {
    const usedNames = new Set(tools.map(({ name }) => name));
    const renamedTools = newTools.map((tool) => {
      const name = generateUniqueName(tool.name, usedNames);
      usedNames.add(name);
      return { ...tool, name };
    });
    editTools((currentTools) => [...currentTools, ...renamedTools]);
    onAdded(renamedTools.map(({ name }) => name));
  }

  return (
    <>
      {" "}
      <Menu
        trigger={
          <Button size="sm" icon={Plus}>
            Add tool
          </Button>
        }
      >
        {Object.entries(TOOL_TYPES).map(([type, { title, icon, name }]) => (
          <MenuItem key={type} icon={icon} onSelect={() => addTools([{ type: type as Tool["type"], name }])}>
            {title}
          </MenuItem>
        ))}
        <MenuSeparator />
        <MenuItem icon={FileJson} onSelect={() => setIsImporting(true)}>
          From an OpenAPI document
        </MenuItem>
      </Menu>
      {isImporting && <OpenApiDialog onAdd={addTools} onClose={() => setIsImporting(false)} />}
    </>
  );
}
