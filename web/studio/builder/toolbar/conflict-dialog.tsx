import type { ReactElement } from "react";
import type { Workflow } from "../../../../worker/api/schemas/workflow.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { getContent, getUnsavedParts } from "../state/content.ts";
import { useAutosaver, useEditor } from "../state/context.ts";
import { diffDocuments, diffFields } from "../state/diff.ts";
import { ChangeList } from "./change-list.tsx";

export function ConflictDialog({ conflict, onClose }: { conflict: Workflow; onClose(): void }): ReactElement {
  const [editor, autosaver] = [useEditor(), useAutosaver()];
  const { draft: remoteDraft, ...remoteContent } = getContent(conflict);
  const { draft: localDraft = remoteDraft, ...localChanges } = getUnsavedParts(editor.getState());
  const fields = diffFields(remoteContent, { ...remoteContent, ...localChanges });
  const changes = diffDocuments(remoteDraft, localDraft);
  if (fields.length > 0) changes.unshift({ type: "changed", entityType: "Workflow", name: remoteContent.name, fields });

  function resolveConflict(resolution: "mine" | "theirs"): void {
    autosaver.resolveConflict(resolution);
    onClose();
  }

  const footer = (
    <>
      <p className="flex-1 text-xs text-muted">If you take theirs, Undo brings yours back.</p>
      <Button onClick={() => resolveConflict("theirs")}>Take theirs</Button>
      <Button variant="danger" onClick={() => resolveConflict("mine")}>
        Overwrite with mine
      </Button>
    </>
  );
  return (
    <Dialog
      size="lg"
      title="Two copies differ"
      description="This is what your copy would change in the one that is saved."
      footer={footer}
      onClose={onClose}
    >
      <ChangeList changes={changes} />
    </Dialog>
  );
}
