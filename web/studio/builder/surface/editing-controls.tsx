import { Keyboard, Redo2, Search, Undo2 } from "lucide-react";
import type { ReactElement } from "react";
import { IconButton } from "../../ui/icon-button.tsx";
import { useEditor, useEditorState } from "../state/context.ts";
import { KEYS } from "./keys.ts";

export function EditingControls({ onOpen }: { onOpen(dialog: "search" | "help"): void }): ReactElement {
  const editor = useEditor();
  const canUndo = useEditorState((state) => state.past.length > 0);
  const canRedo = useEditorState((state) => state.future.length > 0);
  const divider = <span className="mx-1 h-4 border-l" />;
  return (
    <>
      {!editor.isReadOnly && (
        <>
          {divider}
          <IconButton
            size="sm"
            icon={Undo2}
            label="Undo"
            shortcut={KEYS.undo}
            disabled={!canUndo}
            onClick={editor.undo}
          />
          <IconButton
            size="sm"
            icon={Redo2}
            label="Redo"
            shortcut={KEYS.redo}
            disabled={!canRedo}
            onClick={editor.redo}
          />
        </>
      )}
      {divider}
      <IconButton size="sm" icon={Search} label="Find a node" shortcut={KEYS.search} onClick={() => onOpen("search")} />
      <IconButton
        size="sm"
        icon={Keyboard}
        label="Keyboard shortcuts"
        shortcut={KEYS.help}
        onClick={() => onOpen("help")}
      />
    </>
  );
}
