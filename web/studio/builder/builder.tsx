import { ReactFlowProvider } from "@xyflow/react";
import { type ReactElement, Suspense, useEffect } from "react";
import type { Workflow } from "../../../worker/api/schemas/workflow.ts";
import type { EditorDefinition } from "./editor-definition.ts";
import { loadCodeEditor } from "./fields/template-input.tsx";
import { SidePanel } from "./panel/side-panel.tsx";
import { BuilderContext, useEditor, useEditorState } from "./state/context.ts";
import { useSession } from "./state/use-session.ts";
import { EditorCanvas } from "./surface/editor-canvas.tsx";
import { Palette } from "./surface/palette.tsx";
import { SaveErrorBanner } from "./toolbar/save-error-banner.tsx";
import { Toolbar } from "./toolbar/toolbar.tsx";

const CODE_EDITOR_PRELOAD_DELAY_MS = 300;

export function Builder({
  definition,
  workflow,
  isReadOnly,
}: {
  definition: EditorDefinition;
  workflow: Workflow;
  isReadOnly: boolean;
}): ReactElement {
  const session = useSession(definition, workflow, isReadOnly);
  useEffect(() => {
    // Load errors are ignored because `TemplateInput` falls back to a textarea.
    const timer = setTimeout(() => loadCodeEditor().catch(() => {}), CODE_EDITOR_PRELOAD_DELAY_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <BuilderContext value={session}>
      <ReactFlowProvider>
        <div className="flex h-dvh flex-col overflow-hidden">
          <Toolbar />
          <main className="flex min-h-0 flex-1 flex-col">
            <SaveErrorBanner />
            <div className="flex min-h-0 flex-1">
              {!isReadOnly && <Palette />}
              <EditorCanvas />
              <RunPanel />
              <SidePanel />
            </div>
          </main>
        </div>
      </ReactFlowProvider>
    </BuilderContext>
  );
}

function RunPanel(): ReactElement | null {
  const editor = useEditor();
  const run = useEditorState((state) => state.run);
  if (!run) return null;
  const closePanel = (): void =>
    editor.setState(({ tab }) => ({ run: undefined, overlay: undefined, tab: tab ?? "inspector" }));
  return (
    <div data-panel className="flex w-95 shrink-0 flex-col border-l bg-surface 2xl:w-105">
      <Suspense>
        <editor.definition.RunPanel key={run.count} draft={run.draft} onClose={closePanel} />
      </Suspense>
    </div>
  );
}
