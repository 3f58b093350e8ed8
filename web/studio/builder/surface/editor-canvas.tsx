import { Workflow } from "lucide-react";
import { type PointerEvent, type ReactElement, useCallback, useMemo, useRef, useState } from "react";
import { getAppearance, getNodeStyle } from "../../canvas/appearances.ts";
import type { Point, Selection } from "../../canvas/graph.ts";
import { GraphCanvas } from "../../canvas/graph-canvas.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { createLazyComponent } from "../lazy-modules.tsx";
import { useEditor, useEditorState } from "../state/context.ts";
import { moveElements } from "../state/graph-edits.ts";
import type { MenuRequest } from "./canvas-menu.tsx";
import { EditingControls } from "./editing-controls.tsx";
import { focusSelectedNode } from "./focus.ts";
import { addIssueHighlights } from "./issue-overlay.ts";
import { SearchDialog } from "./search-dialog.tsx";
import { useGestures } from "./use-gestures.ts";
import { useShortcuts } from "./use-shortcuts.ts";

const CanvasMenu = createLazyComponent(async () => (await import("./canvas-menu.tsx")).CanvasMenu);
const ShortcutsDialog = createLazyComponent(async () => (await import("./shortcuts-dialog.tsx")).ShortcutsDialog);

/** Clears the text selection, which would otherwise receive copy and paste events intended for the canvas. */
function clearTextSelection({ currentTarget, target }: PointerEvent): void {
  if (currentTarget.contains(target as Node)) getSelection()?.removeAllRanges();
}

export function EditorCanvas(): ReactElement {
  const editor = useEditor();
  const draft = useEditorState((state) => state.content.draft);
  const selection = useEditorState((state) => state.selection);
  const issues = useEditorState((state) => state.issues);
  const runOverlay = useEditorState((state) => state.overlay);
  const overlay = useMemo(() => addIssueHighlights(runOverlay, issues), [runOverlay, issues]);
  const [menu, setMenu] = useState<MenuRequest>();
  const [dialog, setDialog] = useState<"search" | "help">();
  const containerRef = useRef<HTMLDivElement>(null);

  useShortcuts((action) => {
    if (action !== "add") return setDialog(action);
    const node = selection.nodes.length === 1 ? draft.nodes.find(({ id }) => id === selection.nodes[0]) : undefined;
    const from = node && !getNodeStyle(getAppearance(draft.kind), node.type).noOutput ? node.id : undefined;
    const { x = 0, y = 0 } = containerRef.current?.getBoundingClientRect() ?? {};
    setMenu({ about: "adding", point: { x: x + 12, y: y + 12 }, from, isByKeyboard: true });
  });
  const onSelect = useCallback(
    (change: (selection: Selection) => Selection) =>
      editor.setState((state) => ({ selection: change(state.selection) })),
    [editor],
  );
  const onMove = useCallback(
    (positions: ReadonlyMap<string, Point>) =>
      editor.edit((document) => moveElements(document, positions), `move ${[...positions.keys()]}`),
    [editor],
  );
  const controls = useMemo(() => <EditingControls onOpen={setDialog} />, []);
  const gestures = useGestures(setMenu);

  function closeDialog(): void {
    setDialog(undefined);
    focusSelectedNode();
  }

  return (
    <div ref={containerRef} className="relative min-w-0 flex-1 select-none" onPointerDownCapture={clearTextSelection}>
      <GraphCanvas
        document={draft}
        overlay={overlay}
        selection={selection}
        onSelect={onSelect}
        {...(!editor.isReadOnly && { onMove, gestures })}
        controls={controls}
      />
      {draft.nodes.length === 0 && !editor.isReadOnly && (
        <div className="pointer-events-none absolute inset-0 grid place-items-center">
          <EmptyState icon={Workflow} title="An empty canvas">
            Add a first node from the palette on the left, or start from one of the Templates.
          </EmptyState>
        </div>
      )}
      {menu && <CanvasMenu key={`${menu.point.x} ${menu.point.y}`} request={menu} onClose={() => setMenu(undefined)} />}
      {dialog === "search" && <SearchDialog onClose={closeDialog} />}
      {dialog === "help" && <ShortcutsDialog onClose={closeDialog} />}
    </div>
  );
}
