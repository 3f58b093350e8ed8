import { CopyPlus, Trash2 } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import type { Issue } from "../../../../worker/graph/issue.ts";
import type { NodeStyle } from "../../canvas/appearance.ts";
import { NodeIcon } from "../../canvas/node-icon.tsx";
import { IconButton } from "../../ui/icon-button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useEditorState } from "../state/context.ts";
import { KEYS } from "../surface/keys.ts";
import { useCommands } from "../surface/use-commands.ts";

interface InspectorHeadingProps {
  nodeStyle: Pick<NodeStyle, "icon" | "tone">;
  title: string;
  /** Buttons before Duplicate and Delete. */
  children?: ReactNode;
}

export function InspectorHeading({ nodeStyle, title, children }: InspectorHeadingProps): ReactElement {
  const commands = useCommands();
  const canDuplicate = useEditorState(({ selection }) => selection.nodes.length + selection.notes.length > 0);
  return (
    <div className="sticky top-0 z-10 flex h-12 items-center border-b bg-surface pr-2.5 pl-4">
      <NodeIcon nodeStyle={nodeStyle} />
      <h2 className="ml-2 min-w-0 flex-1 truncate font-semibold">{title}</h2>
      {children}
      {canDuplicate && (
        <IconButton
          size="sm"
          icon={CopyPlus}
          label="Duplicate"
          shortcut={KEYS.duplicate}
          onClick={commands.duplicateSelection}
        />
      )}
      <IconButton size="sm" icon={Trash2} label="Delete" onClick={commands.removeSelection} />
    </div>
  );
}

/** Shows the selection's issues in a sticky footer, so that the form's layout does not shift when they change. */
export function SelectionIssues({ matches }: { matches(issue: Issue): boolean }): ReactElement | null {
  const matchingIssues = useEditorState((state) => state.issues).filter(matches);
  const [first] = matchingIssues;
  if (!first) return null;
  return (
    <div className="sticky bottom-0 z-10 border-t bg-surface p-2">
      <Notice tone={first.severity === "error" ? "danger" : "warning"} className="text-xs/5">
        {first.message}
        {matchingIssues.length > 1 && <span className="text-muted"> ({matchingIssues.length - 1} more)</span>}
      </Notice>
    </div>
  );
}
