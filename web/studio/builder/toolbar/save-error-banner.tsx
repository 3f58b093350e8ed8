import { type ReactElement, useState } from "react";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { exportWorkflow } from "../../workflows/export-workflow.ts";
import { createLazyComponent } from "../lazy-modules.tsx";
import { useAutosaver, useEditor, useEditorState } from "../state/context.ts";

const ConflictDialog = createLazyComponent(async () => (await import("./conflict-dialog.tsx")).ConflictDialog);

/** Renders a banner for a save error or a save conflict. */
export function SaveErrorBanner(): ReactElement | null {
  const [editor, autosaver] = [useEditor(), useAutosaver()];
  const conflict = useEditorState((state) => state.conflict);
  const saveError = useEditorState((state) => state.saveError);
  const isRetrying = useEditorState((state) => Boolean(state.saveError) && state.isSaving);
  const [isComparing, setIsComparing] = useState(false);
  if (!conflict && !saveError) return null;

  const actions = (
    <div className="flex gap-2 self-center">
      <Button onClick={() => exportWorkflow(editor.getState().content)}>Download my copy</Button>
      <Button variant="primary" busy={isRetrying} onClick={() => (conflict ? setIsComparing(true) : autosaver.save())}>
        {conflict ? "Compare and choose" : "Try again"}
      </Button>
    </div>
  );
  return (
    <>
      <Notice
        tone="danger"
        className="rounded-none! border-b px-4!"
        title={conflict ? "This workflow was changed somewhere else" : "Your edits are not saved yet"}
        action={actions}
      >
        {conflict ? "Nothing was overwritten." : saveError} Your edits are kept in this browser.
      </Notice>
      {conflict && isComparing && <ConflictDialog conflict={conflict} onClose={() => setIsComparing(false)} />}
    </>
  );
}
