import { useReactFlow } from "@xyflow/react";
import { CopyPlus, CornerUpLeft, Network, Play, Trash2 } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactElement } from "react";
import { getAppearance } from "../../canvas/appearances.ts";
import type { Point } from "../../canvas/graph.ts";
import { NodeIcon } from "../../canvas/node-icon.tsx";
import { MenuItem, MenuSeparator } from "../../ui/menu.tsx";
import type { PaletteItem } from "../editor-definition.ts";
import { useEditor } from "../state/context.ts";
import { focusInspector, focusSelectedNode } from "./focus.ts";
import { KEYS } from "./keys.ts";
import { NOTE_STYLE } from "./palette.tsx";
import { getPaletteStyle } from "./palette-style.ts";
import { useCommands } from "./use-commands.ts";

export interface MenuRequest {
  about: "adding" | "selection";
  /** The menu position, in screen coordinates. */
  point: Point;
  /** The ID of the source node to connect the new node to. */
  from?: string;
  /** If true, `point` positions only the menu, not the new node. */
  isByKeyboard?: boolean;
}

export function CanvasMenu({ request, onClose }: { request: MenuRequest; onClose(): void }): ReactElement {
  return (
    <DropdownMenu.Root open modal={false} onOpenChange={onClose}>
      <DropdownMenu.Trigger asChild>
        <span aria-hidden className="fixed" style={{ left: request.point.x, top: request.point.y }} />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          aria-label={request.about === "adding" ? "Add a node" : "Selection"}
          aria-labelledby={undefined}
          side="right"
          align="start"
          collisionPadding={8}
          className="floating max-h-(--radix-dropdown-menu-content-available-height) min-w-48 overflow-y-auto p-1 outline-none"
          onEscapeKeyDown={focusSelectedNode}
          onCloseAutoFocus={(event) => event.preventDefault()}
        >
          {request.about === "adding" ? <AddNodeItems request={request} /> : <SelectionItems />}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

function AddNodeItems({ request: { point, from, isByKeyboard } }: { request: MenuRequest }): ReactElement {
  const [editor, commands, flow] = [useEditor(), useCommands(), useReactFlow()];
  const { definition } = editor;
  const draft = editor.getDraft();
  const position = isByKeyboard ? undefined : flow.screenToFlowPosition(point);

  function canConnectFromSource(item: PaletteItem): boolean {
    if (from === undefined) return true;
    const candidateDocument = { ...draft, nodes: [...draft.nodes, { ...item.node, id: "" }] };
    return !item.isStandalone && definition.getEdgeTypes(candidateDocument, from, "").length > 0;
  }

  function addNode(item: PaletteItem): void {
    commands.addNode(item, { at: position, from });
    if (isByKeyboard) focusInspector();
  }

  return (
    <>
      {definition.palette.filter(canConnectFromSource).map((item) => {
        const nodeStyle = getPaletteStyle(draft.kind, item);
        return (
          <DropdownMenu.Item
            key={nodeStyle.title}
            textValue={nodeStyle.title}
            className="menu-item py-1!"
            onSelect={() => addNode(item)}
          >
            <NodeIcon nodeStyle={nodeStyle} />
            <div>
              <p className="font-medium">{nodeStyle.title}</p>
              <p className="text-xs text-muted">{item.description}</p>
            </div>
          </DropdownMenu.Item>
        );
      })}
      <MenuSeparator />
      {from === undefined ? (
        <>
          {definition.hasNotes && (
            <MenuItem icon={NOTE_STYLE.icon} onSelect={() => commands.addNote(position)}>
              Note
            </MenuItem>
          )}
          <MenuItem icon={Network} onSelect={commands.arrange}>
            Arrange
          </MenuItem>
        </>
      ) : (
        [...(getAppearance(draft.kind).terminals ?? [])].map(([to, title]) => (
          <MenuItem key={to} icon={CornerUpLeft} onSelect={() => commands.addEdge(from, to)}>
            {title}
          </MenuItem>
        ))
      )}
    </>
  );
}

function SelectionItems(): ReactElement {
  const [editor, commands] = [useEditor(), useCommands()];
  const { nodes, notes } = editor.getState().selection;
  const canStart = editor.definition.hasStart && nodes.length === 1 && nodes[0] !== editor.getDraft().start;
  return (
    <>
      {canStart && (
        <MenuItem icon={Play} onSelect={() => editor.edit((draft) => ({ ...draft, start: nodes[0] }))}>
          Start here
        </MenuItem>
      )}
      {nodes.length + notes.length > 0 && (
        <MenuItem icon={CopyPlus} shortcut={KEYS.duplicate} onSelect={commands.duplicateSelection}>
          Duplicate
        </MenuItem>
      )}
      <MenuItem danger icon={Trash2} shortcut={KEYS.remove} onSelect={commands.removeSelection}>
        Delete
      </MenuItem>
    </>
  );
}
