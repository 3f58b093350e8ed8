import type { Workflow } from "../../../../worker/api/schemas/workflow.ts";
import { getErrorMessage } from "../../../../worker/primitives/errors.ts";
import { RequestError } from "../../api/client.ts";
import { type Content, getContent, getUnsavedParts, hasUnsavedChanges } from "./content.ts";
import type { Editor } from "./editor.ts";
import type { LocalDraftStore } from "./local-draft.ts";
import { reconcileWorkflow, restoreUnsavedChanges } from "./reconcile.ts";

const SAVE_DEBOUNCE_MS = 700;
const LOCAL_DRAFT_DELAY_MS = 250;
const RETRY_DELAY_MS = { first: 2000, max: 30_000 };
const MAX_SAVE_ATTEMPTS = 3;

export interface WorkflowServer {
  read(): Promise<Workflow>;
  patch(changes: Partial<Content> & { revision: number }): Promise<Workflow>;
}

export interface Autosaver {
  /** Starts autosaving. Returns a function that stops it and triggers a final save. */
  start(): () => void;
  /** Resolves to true if all edits were saved. Otherwise the editor's state has `saveError` or `conflict` set. */
  save(): Promise<boolean>;
  /** Saves, then runs a request that acts on the saved workflow, such as publishing it. */
  runAfterSave(action: (revision: number) => Promise<Workflow>): Promise<Workflow>;
  /** Merges a workflow that was fetched or updated outside the autosaver. */
  receiveWorkflow(latest: Workflow): void;
  resolveConflict(resolution: "mine" | "theirs"): void;
  /** Writes unsaved changes to local storage. Returns false if the write fails, so closing the page would lose them. */
  saveLocalDraft(): boolean;
}

export function createAutosaver(editor: Editor, server: WorkflowServer, localDraftStore: LocalDraftStore): Autosaver {
  let queue: Promise<unknown> = Promise.resolve();
  let unacknowledgedSaves: Content[] = [];
  let retryDelayMs = RETRY_DELAY_MS.first;
  let isRunning = false;
  let saveTimer: ReturnType<typeof setTimeout> | undefined;
  let localDraftTimer: ReturnType<typeof setTimeout> | undefined;
  if (localDraftStore.recoveredChanges)
    editor.setState(restoreUnsavedChanges(editor.getState(), localDraftStore.recoveredChanges));

  /** Serializes tasks, so that each request sends the `revision` from the previous response. */
  function enqueue<Result>(task: () => Promise<Result> | Result): Promise<Result> {
    const result = queue.then(task);
    queue = result.catch(() => {});
    return result;
  }

  function saveLocalDraft(): boolean {
    clearTimeout(localDraftTimer);
    localDraftTimer = undefined;
    const state = editor.getState();
    if (hasUnsavedChanges(state))
      return localDraftStore.write({ revision: state.workflow.revision, parts: getUnsavedParts(state) });
    localDraftStore.clear();
    return true;
  }

  function scheduleSave(delayMs: number): void {
    clearTimeout(saveTimer);
    if (isRunning) saveTimer = setTimeout(enqueueSave, delayMs);
  }

  function mergeWorkflow(latest: Workflow): void {
    editor.setState(reconcileWorkflow(editor.getState(), latest, unacknowledgedSaves));
  }

  async function sendPatch(): Promise<void> {
    const state = editor.getState();
    try {
      const workflow = await server.patch({ ...getUnsavedParts(state), revision: state.workflow.revision });
      editor.setState({ workflow, saved: state.content });
    } catch (error) {
      if (!(error instanceof RequestError && error.status === 409)) {
        if (state.content !== unacknowledgedSaves.at(-1)) unacknowledgedSaves.push(state.content);
        throw error;
      }
      mergeWorkflow(await server.read());
    }
    unacknowledgedSaves = [];
  }

  async function flushChanges(): Promise<boolean> {
    const isPending = (): boolean => hasUnsavedChanges(editor.getState()) && !editor.getState().conflict;
    const targetContent = editor.getState().content;
    clearTimeout(saveTimer);
    try {
      // An unacknowledged save may have been applied. Refetch, so that a later undo is detected as unsaved.
      if (unacknowledgedSaves.length > 0) mergeWorkflow(await server.read());
      for (
        let attempt = 0;
        attempt < MAX_SAVE_ATTEMPTS && isPending() && editor.getState().saved !== targetContent;
        attempt++
      ) {
        editor.setState({ isSaving: true });
        await sendPatch();
      }
      retryDelayMs = RETRY_DELAY_MS.first;
      editor.setState({ isSaving: false, saveError: undefined });
      if (isPending()) scheduleSave(SAVE_DEBOUNCE_MS);
      return !editor.getState().conflict && (editor.getState().saved === targetContent || !isPending());
    } catch (error) {
      editor.setState({ isSaving: false, saveError: getErrorMessage(error) });
      // Retrying the same draft cannot fix these statuses. The next edit schedules another save.
      const isPermanentError = error instanceof RequestError && [400, 404, 413, 422].includes(error.status);
      if (!isPermanentError) scheduleSave(retryDelayMs);
      retryDelayMs = Math.min(retryDelayMs * 2, RETRY_DELAY_MS.max);
      return false;
    } finally {
      saveLocalDraft();
    }
  }

  function enqueueSave(): Promise<boolean> {
    return enqueue(flushChanges);
  }

  return {
    save: enqueueSave,
    saveLocalDraft,
    receiveWorkflow: (latest) => void enqueue(() => mergeWorkflow(latest)),
    start() {
      isRunning = true;
      scheduleSave(SAVE_DEBOUNCE_MS);
      const unsubscribe = editor.subscribe((state, previousState) => {
        if (state.content === previousState.content) return;
        localDraftTimer ??= setTimeout(saveLocalDraft, LOCAL_DRAFT_DELAY_MS);
        scheduleSave(SAVE_DEBOUNCE_MS);
      });
      return () => {
        isRunning = false;
        unsubscribe();
        saveLocalDraft();
        void enqueueSave();
      };
    },
    runAfterSave: (action) =>
      enqueue(async () => {
        if (!(await flushChanges()))
          throw new Error("The latest edits are not saved. Resolve the save error or conflict, then try again.");
        const latest = await action(editor.getState().workflow.revision).catch(async (error: unknown) => {
          if (error instanceof RequestError && error.status === 409) mergeWorkflow(await server.read());
          throw error;
        });
        mergeWorkflow(latest);
        return latest;
      }),
    resolveConflict(resolution) {
      const state = editor.getState();
      if (!state.conflict) return;
      const remoteContent = getContent(state.conflict);
      editor.setState({ workflow: state.conflict, saved: remoteContent, conflict: undefined });
      editor.change(resolution === "mine" ? { ...remoteContent, ...getUnsavedParts(state) } : remoteContent);
      void enqueueSave();
    },
  };
}
