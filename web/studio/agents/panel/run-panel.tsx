import { X } from "lucide-react";
import { lazy, type ReactElement, useCallback, useEffect } from "react";
import type { AgentDocument } from "../../../../worker/agents/document.ts";
import { SegmentedControl } from "../../builder/fields/segmented-control.tsx";
import { useAutosaver, useDraft, useEditor, useEditorState } from "../../builder/state/context.ts";
import { useOpenRun } from "../../builder/toolbar/use-open-run.ts";
import { useVersionDocument } from "../../builder/toolbar/versions-query.ts";
import type { Overlay } from "../../canvas/overlay.ts";
import { useViewportControls } from "../../canvas/use-viewport-controls.ts";
import { ChatPanel } from "../../chat/chat-panel.tsx";
import { IconButton } from "../../ui/icon-button.tsx";
import { RunOnce } from "./run-once.tsx";
import type { RunPanelProps } from "./run-panel-props.ts";
import { usePanelView } from "./view.ts";

const VoiceCall = lazy(async () => ({ default: (await import("./voice-call.tsx")).VoiceCall }));

export function RunPanel({ draft, onClose }: { draft: boolean; onClose(): void }): ReactElement {
  const [editor, autosaver, openRun] = [useEditor(), useAutosaver(), useOpenRun()];
  const { view } = usePanelView();
  const { id, enabled, publishedVersion } = useEditorState((state) => state.workflow);
  const draftDocument = useDraft((document: AgentDocument) => document);
  const publishedDocument = useVersionDocument(draft ? 0 : (publishedVersion ?? 0)).data as AgentDocument | undefined;
  const onOverlay = useCallback((overlay: Overlay | undefined) => editor.setState({ overlay }), [editor]);
  const viewport = useViewportControls();
  useEffect(() => {
    // Resets the viewport, since a run can highlight any node. Waits two frames for the canvas to resize.
    requestAnimationFrame(() => requestAnimationFrame(() => viewport.setInitialView(editor.getDraft())));
  }, [viewport, editor]);

  async function beforeRun(): Promise<void> {
    if (!draft) return;
    if (!(await autosaver.save())) throw new Error("The draft is not saved yet, so it cannot be tried.");
    const error = editor.validate().find(({ severity }) => severity === "error");
    if (error) throw new Error(`The draft cannot run yet. ${error.message}`);
  }

  const panelProps: RunPanelProps = {
    workflowId: id,
    draft,
    document: publishedDocument ?? draftDocument,
    beforeRun,
    onOverlay,
  };
  if (view === "call") return <VoiceCall {...panelProps} onClose={onClose} />;
  const title = view === "chat" ? "Chat" : "Run";
  const versions = [
    { value: "draft", label: "Draft" },
    { value: "published", label: "Published", disabled: !enabled },
  ];
  return (
    <section
      aria-label={title}
      className="flex size-full min-h-0 flex-col bg-surface motion-safe:transition-[translate,opacity] starting:translate-x-6 starting:opacity-0"
    >
      <div className="flex h-10.25 shrink-0 items-center gap-2 border-b pr-2 pl-4">
        <h2 className="flex-1 font-semibold">{title}</h2>
        <SegmentedControl
          small
          label="What runs"
          options={versions}
          value={draft ? "draft" : "published"}
          onChange={(next) => openRun({ draft: next === "draft" })}
        />
        <IconButton size="sm" icon={X} label={`Close the ${title.toLowerCase()}`} onClick={onClose} />
      </div>
      {view === "chat" ? <ChatPanel {...panelProps} /> : <RunOnce {...panelProps} />}
    </section>
  );
}
