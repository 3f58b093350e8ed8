import { useEffect, useEffectEvent } from "react";
import { EMPTY_SELECTION } from "../../canvas/graph.ts";
import { toast } from "../../ui/toast.tsx";
import { loadLazyModules } from "../lazy-modules.tsx";
import { useAutosaver, useEditor } from "../state/context.ts";
import { focusInspector } from "./focus.ts";
import { useCommands } from "./use-commands.ts";

const FIELD_SELECTOR = "input, textarea, [contenteditable], [role=combobox], [role=switch], [role=radio]";
const POPUP_SELECTOR = "[role=dialog], [role=menu], [role=listbox]";

function isWithin(event: Event, selector: string): boolean {
  return event.target instanceof Element && event.target.closest(selector) !== null;
}

/**
 * Returns false for events in fields, popups and panels (including their buttons), where canvas shortcuts are disabled.
 */
function isCanvasEvent(event: Event): boolean {
  return !isWithin(event, `${FIELD_SELECTOR}, ${POPUP_SELECTOR}, aside, [data-panel]`);
}

export function useShortcuts(onOpen: (target: "add" | "search" | "help") => void): void {
  const [editor, autosaver, commands] = [useEditor(), useAutosaver(), useCommands()];

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || event.altKey || !event.key) return;
    const modifier = event.ctrlKey || event.metaKey ? `mod+${event.shiftKey ? "shift+" : ""}` : "";
    const globalShortcuts = { "mod+s": autosaver.save };
    const nonFieldShortcuts = {
      "mod+z": editor.undo,
      "mod+shift+z": editor.redo,
      "mod+y": editor.redo,
      "mod+f": () => onOpen("search"),
      "mod+k": () => onOpen("search"),
    };
    const editShortcuts = {
      delete: commands.removeSelection,
      backspace: commands.removeSelection,
      "mod+d": commands.duplicateSelection,
      n: () => onOpen("add"),
    };
    const canvasShortcuts = {
      ...(!editor.isReadOnly && editShortcuts),
      "mod+a": commands.selectAll,
      escape: () => editor.setState({ selection: EMPTY_SELECTION }),
      f: commands.fitView,
      "/": () => onOpen("search"),
      "?": () => onOpen("help"),
      e: () => {
        editor.setState({ tab: "inspector" });
        focusInspector();
      },
    };
    const activeShortcuts = {
      ...globalShortcuts,
      ...(!isWithin(event, `${FIELD_SELECTOR}, ${POPUP_SELECTOR}`) && nonFieldShortcuts),
      ...(isCanvasEvent(event) && canvasShortcuts),
    };
    const action = new Map<string, () => unknown>(Object.entries(activeShortcuts)).get(
      modifier + event.key.toLowerCase(),
    );
    if (!action) return;
    event.preventDefault();
    action();
  });

  const onCopy = useEffectEvent((event: ClipboardEvent) => {
    const fragment = isCanvasEvent(event) && !getSelection()?.toString() && commands.copySelection();
    if (!fragment) return;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", JSON.stringify(fragment));
    if (event.type === "cut" && !editor.isReadOnly) commands.removeSelection();
  });

  const onPaste = useEffectEvent(async (event: ClipboardEvent) => {
    if (editor.isReadOnly || !isCanvasEvent(event)) return;
    const clipboardText = event.clipboardData?.getData("text/plain") ?? "";
    try {
      await loadLazyModules();
      commands.insertFragment(editor.definition.schema.parse(JSON.parse(clipboardText)));
    } catch {
      toast.error(
        `The clipboard holds no nodes of a ${editor.getDraft().kind} workflow. Select some and copy them first.`,
      );
    }
  });

  useEffect(() => {
    const abortController = new AbortController();
    const { signal } = abortController;
    document.addEventListener("keydown", (event) => onKeyDown(event), { signal });
    document.addEventListener("copy", (event) => onCopy(event), { signal });
    document.addEventListener("cut", (event) => onCopy(event), { signal });
    document.addEventListener("paste", (event) => onPaste(event), { signal });
    return () => abortController.abort();
  }, []);
}
