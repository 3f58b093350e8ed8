import { type ReactElement, useCallback } from "react";
import { buildBehaviorDocument } from "../../../../worker/voice/behavior.ts";
import type { VoiceDocument } from "../../../../worker/voice/document.ts";
import type { Overlay } from "../../canvas/overlay.ts";
import { SaveAsScenario } from "../../scenarios/save-as-scenario.tsx";
import { TestCallPanel } from "../../test-call/test-call-panel.tsx";
import { useAutosaver, useEditor, useEditorState } from "../state/context.ts";
import { useOpenRun } from "../toolbar/use-open-run.ts";
import { useVersionDocument } from "../toolbar/versions-query.ts";

export function CallPanel({ draft, onClose }: { draft: boolean; onClose(): void }): ReactElement | null {
  const [editor, autosaver, openRun] = [useEditor(), useAutosaver(), useOpenRun()];
  const { id, enabled, publishedVersion } = useEditorState((state) => state.workflow);
  const saved = useEditorState((state) => state.saved);
  const publishedDocument = useVersionDocument(publishedVersion ?? 0).data;
  const onOverlay = useCallback((overlay: Overlay | undefined) => editor.setState({ overlay }), [editor]);
  async function saveBeforeCall(): Promise<void> {
    if (!(await autosaver.save()) && draft) throw new Error("The draft is not saved yet, so it cannot be tried.");
  }
  const document = draft
    ? saved.draft
    : enabled
      ? (publishedDocument ?? saved.draft)
      : buildBehaviorDocument(saved.behavior);
  return (
    <TestCallPanel
      workflowId={id}
      document={document as VoiceDocument}
      draft={draft}
      beforeCall={saveBeforeCall}
      afterCall={(callId) => <SaveAsScenario key={callId} callId={callId} />}
      onTryDraft={() => openRun({ draft: true })}
      onOverlay={onOverlay}
      onClose={onClose}
    />
  );
}
