import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { Workflow, WorkflowPatch } from "../../../../worker/api/schemas/workflow.ts";
import { settingsQuery } from "../../api/settings.ts";
import { fetchWorkflow, patchWorkflow } from "../../api/workflows.ts";
import type { EditorDefinition } from "../editor-definition.ts";
import { loadLazyModules } from "../lazy-modules.tsx";
import { type Autosaver, createAutosaver, type WorkflowServer } from "./autosave.ts";
import { createEditor, type Editor } from "./editor.ts";
import { type LocalDraftStore, openLocalDraftStore } from "./local-draft.ts";

const VALIDATION_DEBOUNCE_MS = 200;
/** No-op draft store for read-only sessions. Preserves stored unsaved changes for a user with edit permission. */
const NOOP_DRAFT_STORE: LocalDraftStore = { recoveredChanges: undefined, write: () => false, clear() {} };

/** Creates the editing session for `workflow`, with validation, autosave and query cache synchronization. */
export function useSession(
  definition: EditorDefinition,
  workflow: Workflow,
  isReadOnly: boolean,
): { editor: Editor; autosaver: Autosaver } {
  const [session] = useState(() => {
    const editor = createEditor(definition, workflow, isReadOnly);
    const localDraftStore = isReadOnly ? NOOP_DRAFT_STORE : openLocalDraftStore(localStorage, workflow.id);
    return { editor, autosaver: createAutosaver(editor, createWorkflowServer(workflow.id), localDraftStore) };
  });
  const { editor, autosaver } = session;

  useEffect(() => autosaver.start(), [autosaver]);
  useEffect(() => autosaver.receiveWorkflow(workflow), [autosaver, workflow]);

  const deployment = useQuery(settingsQuery).data;
  useEffect(() => editor.setState({ deployment }), [editor, deployment]);

  useEffect(() => {
    // If the validator fails to load, the draft is still saved, and the server validates it on publish.
    const validateDraft = (): Promise<unknown> => loadLazyModules().then(editor.validate, () => {});
    let timer = setTimeout(validateDraft, VALIDATION_DEBOUNCE_MS);
    const unsubscribe = editor.subscribe((state, previousState) => {
      if (state.content === previousState.content && state.deployment === previousState.deployment) return;
      clearTimeout(timer);
      timer = setTimeout(validateDraft, VALIDATION_DEBOUNCE_MS);
    });
    return () => {
      clearTimeout(timer);
      unsubscribe();
    };
  }, [editor]);

  useEffect(() => {
    const abortController = new AbortController();
    const { signal } = abortController;
    addEventListener("beforeunload", (event) => autosaver.saveLocalDraft() || event.preventDefault(), { signal });
    addEventListener("pagehide", autosaver.saveLocalDraft, { signal });
    addEventListener("online", autosaver.save, { signal });
    document.addEventListener("visibilitychange", () => document.hidden && autosaver.save(), { signal });
    return () => abortController.abort();
  }, [autosaver]);

  return session;
}

function createWorkflowServer(id: string): WorkflowServer {
  return { read: () => fetchWorkflow(id), patch: (changes) => patchWorkflow(id, changes as WorkflowPatch) };
}
