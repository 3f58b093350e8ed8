import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactElement } from "react";
import { useShallow } from "zustand/shallow";
import type { VoiceDocument, VoiceNode } from "../../../../../worker/voice/document.ts";
import { IconButton } from "../../../ui/icon-button.tsx";
import { useDraft, useEditor } from "../../state/context.ts";
import { swapItems } from "../../state/graph-edits.ts";

/** Edits a global's priority. If several globals match, the first in document order is selected. */
export function GlobalOrder({ node }: { node: VoiceNode }): ReactElement | null {
  const editor = useEditor();
  const globals = useDraft(useShallow((draft: VoiceDocument) => draft.nodes.filter((other) => other.global)));
  const index = globals.indexOf(node);
  if (globals.length < 2) return null;

  function renderMoveButton(step: 1 | -1): ReactElement {
    const neighbor = globals[index + step];
    return (
      <IconButton
        size="sm"
        icon={step < 0 ? ArrowUp : ArrowDown}
        label={step < 0 ? "Raise its priority" : "Lower its priority"}
        disabled={!neighbor}
        onClick={() =>
          neighbor && editor.edit((draft) => ({ ...draft, nodes: swapItems(draft.nodes, node, neighbor) }))
        }
      />
    );
  }

  return (
    <div className="flex items-start">
      <div className="flex-1">
        <p className="font-medium">
          Priority {index + 1} of {globals.length}
        </p>
        <p className="mt-0.5 text-xs text-muted">When several globals match, the first wins.</p>
      </div>
      {renderMoveButton(-1)}
      {renderMoveButton(1)}
    </div>
  );
}
