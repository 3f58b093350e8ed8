import type { ReactElement } from "react";
import { Dialog } from "../../ui/dialog.tsx";
import { KEYS } from "./keys.ts";

const SHORTCUTS = [
  ["Add a node after the selected one", KEYS.add],
  ["Edit the selection in the Inspector", KEYS.edit],
  ["Back to the canvas", "Esc"],
  ["Find a node", KEYS.search],
  ["Select the focused node", "Enter"],
  ["Move the selection", "Arrows"],
  ["Box select", "Shift+drag"],
  ["Select all", KEYS.selectAll],
  ["Copy", KEYS.copy],
  ["Cut", KEYS.cut],
  ["Paste", KEYS.paste],
  ["Duplicate", KEYS.duplicate],
  ["Delete", KEYS.remove],
  ["Undo", KEYS.undo],
  ["Redo", KEYS.redo],
  ["Save now", KEYS.save],
  ["Fit to view", KEYS.fit],
  ["Zoom", KEYS.zoom],
];

export function ShortcutsDialog({ onClose }: { onClose(): void }): ReactElement {
  return (
    <Dialog size="lg" title="Keyboard shortcuts" onClose={onClose}>
      <dl className="gap-x-10 sm:columns-2">
        {SHORTCUTS.map(([action, keys]) => (
          <div key={action} className="flex break-inside-avoid items-center justify-between gap-4 border-b py-2">
            <dt>{action}</dt>
            <dd>
              <kbd className="rounded bg-sunken px-1.5 py-0.5 font-sans text-xs">{keys}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
