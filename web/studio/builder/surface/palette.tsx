import { StickyNote } from "lucide-react";
import { Toolbar } from "radix-ui";
import { type ComponentProps, memo, type ReactElement } from "react";
import type { NodeStyle } from "../../canvas/appearance.ts";
import { NodeIcon } from "../../canvas/node-icon.tsx";
import { Tooltip } from "../../ui/tooltip.tsx";
import type { PaletteItem } from "../editor-definition.ts";
import { useEditor } from "../state/context.ts";
import { focusInspector } from "./focus.ts";
import { getPaletteStyle } from "./palette-style.ts";
import { useCommands } from "./use-commands.ts";

/** The `DataTransfer` type that stores a dragged palette item's index. */
export const PALETTE_MIME_TYPE = "application/x-callsheet-palette";

export const NOTE_STYLE = { title: "Note", icon: StickyNote, tone: "warning" } as const;

export const Palette = memo(function Palette(): ReactElement {
  const [editor, commands] = [useEditor(), useCommands()];

  /** Adds a node, connected from the selected node if that has no outgoing edges. */
  function addNode(item: PaletteItem): void {
    const { nodes } = editor.getState().selection;
    const isLeafSelected = nodes.length === 1 && !editor.getDraft().edges?.some((edge) => edge.from === nodes[0]);
    commands.addNode(item, { from: isLeafSelected ? nodes[0] : undefined });
  }

  return (
    <Toolbar.Root
      orientation="vertical"
      aria-label="Add to the canvas"
      className="flex w-23 shrink-0 flex-col gap-0.5 overflow-y-auto border-r bg-surface p-1.5"
    >
      {editor.definition.palette.map((item, index) => {
        const nodeStyle = getPaletteStyle(editor.getDraft().kind, item);
        return (
          <PaletteButton
            key={nodeStyle.title}
            nodeStyle={nodeStyle}
            description={item.description}
            draggable
            onDragStart={(event) => event.dataTransfer.setData(PALETTE_MIME_TYPE, String(index))}
            onAdd={() => addNode(item)}
          />
        );
      })}
      {editor.definition.hasNotes && (
        <>
          <Toolbar.Separator className="mx-2 my-1 border-t" />
          <PaletteButton
            nodeStyle={NOTE_STYLE}
            description="A remark for your team. It never runs."
            onAdd={() => commands.addNote()}
          />
        </>
      )}
    </Toolbar.Root>
  );
});

interface PaletteButtonProps extends ComponentProps<"button"> {
  nodeStyle: Pick<NodeStyle, "title" | "icon" | "tone">;
  description: string;
  onAdd(): void;
}

function PaletteButton({ nodeStyle, description, onAdd, ...rest }: PaletteButtonProps): ReactElement {
  return (
    <Tooltip side="right" content={description}>
      <Toolbar.Button
        {...rest}
        aria-label={`Add ${nodeStyle.title}`}
        className="grid justify-items-center gap-1 rounded-lg py-2 text-[11px]/3.5 text-muted -outline-offset-2 hover:bg-sunken hover:text-ink"
        onClick={(event) => {
          onAdd();
          const isByKeyboard = event.detail === 0;
          if (isByKeyboard) focusInspector();
        }}
      >
        <NodeIcon nodeStyle={nodeStyle} />
        {nodeStyle.title}
      </Toolbar.Button>
    </Tooltip>
  );
}
