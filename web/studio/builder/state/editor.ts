import { createStore, type StoreApi } from "zustand";
import type { DeploymentSettings } from "../../../../worker/api/schemas/settings.ts";
import type { Workflow } from "../../../../worker/api/schemas/workflow.ts";
import type { Issue } from "../../../../worker/graph/issue.ts";
import { EMPTY_SELECTION, type GraphDocument, type Selection } from "../../canvas/graph.ts";
import type { Overlay } from "../../canvas/overlay.ts";
import type { EditorDefinition } from "../editor-definition.ts";
import { loadLazyModules } from "../lazy-modules.tsx";
import { type Content, getContent } from "./content.ts";

const MAX_UNDO_STEPS = 200;
const MERGE_WINDOW_MS = 1500;

export interface EditorState {
  /** The workflow from the latest server response. */
  workflow: Workflow;
  /** The editable content of `workflow`. */
  saved: Content;
  content: Content;
  past: Content[];
  future: Content[];
  isSaving: boolean;
  /** The error message of the last save, if it failed. */
  saveError?: string;
  /** The server's workflow, if another client changed a part that has unsaved local edits. */
  conflict?: Workflow;
  issues: Issue[];
  deployment?: DeploymentSettings;
  selection: Selection;
  /** The side panel's open tab, if any. */
  tab?: string;
  /** The run panel's state. `count` increments for each run, which remounts the panel. */
  run?: { draft: boolean; count: number };
  overlay?: Overlay;
}

export interface Editor extends StoreApi<EditorState> {
  definition: EditorDefinition;
  /** True for the viewer role. `change` is then a no-op, so nothing is saved. */
  isReadOnly: boolean;
  /** Applies `parts`. Consecutive edits to the same `field` within `MERGE_WINDOW_MS` form one undo step. */
  change(parts: Partial<Content>, field?: string): void;
  edit<Document extends GraphDocument>(update: (draft: Document) => Document, field?: string): void;
  getDraft(): GraphDocument;
  undo(): void;
  redo(): void;
  /** Replaces the selection and opens the Inspector tab. */
  inspect(selection: Partial<Selection>): void;
  validate(): Issue[];
  /** Validates the draft immediately and opens the Issues tab. */
  showIssues(): Promise<void>;
}

export function createEditor(definition: EditorDefinition, workflow: Workflow, isReadOnly = false): Editor {
  const content = getContent(workflow);
  const store = createStore<EditorState>(() => ({
    workflow,
    saved: content,
    content,
    past: [],
    future: [],
    isSaving: false,
    issues: [],
    selection: EMPTY_SELECTION,
    tab: "inspector",
  }));
  let lastChange: { field?: string; timestamp: number } = { timestamp: 0 };

  function setContent(next: Content, history: Pick<EditorState, "past" | "future">): void {
    store.setState(({ selection }) => ({
      ...history,
      content: next,
      selection: pruneSelection(selection, next.draft),
    }));
  }

  const editor: Editor = {
    ...store,
    definition,
    isReadOnly,
    getDraft: () => store.getState().content.draft,
    change(parts, field) {
      if (isReadOnly) return;
      const { content, past } = store.getState();
      const timestamp = performance.now();
      const shouldMerge =
        field !== undefined && field === lastChange.field && timestamp - lastChange.timestamp < MERGE_WINDOW_MS;
      lastChange = { field, timestamp };
      setContent(
        { ...content, ...parts },
        { past: shouldMerge ? past : [...past.slice(-MAX_UNDO_STEPS), content], future: [] },
      );
    },
    edit<Document extends GraphDocument>(update: (draft: Document) => Document, field?: string) {
      const draft = update(editor.getDraft() as Document);
      if (draft !== editor.getDraft()) editor.change({ draft }, field);
    },
    undo() {
      const { content, past, future } = store.getState();
      const previous = past.at(-1);
      lastChange = { timestamp: 0 };
      if (previous) setContent(previous, { past: past.slice(0, -1), future: [...future, content] });
    },
    redo() {
      const { content, past, future } = store.getState();
      const next = future.at(-1);
      if (next) setContent(next, { past: [...past, content], future: future.slice(0, -1) });
    },
    inspect: (selection) => store.setState({ selection: { ...EMPTY_SELECTION, ...selection }, tab: "inspector" }),
    validate() {
      const { content, deployment } = store.getState();
      const unsortedIssues = definition.validate(content.draft, { speech: content.speech, deployment });
      const issues = unsortedIssues.toSorted((a, b) => a.severity.localeCompare(b.severity));
      store.setState({ issues });
      return issues;
    },
    async showIssues() {
      await loadLazyModules();
      editor.validate();
      store.setState({ tab: "issues" });
    },
  };
  return editor;
}

function pruneSelection(selection: Selection, draft: GraphDocument): Selection {
  const filterExistingIds = (part: keyof Selection): readonly string[] => {
    if (selection[part].length === 0) return selection[part];
    const existingIds = new Set(draft[part]?.map((item) => item.id));
    return selection[part].every((id) => existingIds.has(id))
      ? selection[part]
      : selection[part].filter((id) => existingIds.has(id));
  };
  const [nodes, edges, notes] = [filterExistingIds("nodes"), filterExistingIds("edges"), filterExistingIds("notes")];
  const isUnchanged = nodes === selection.nodes && edges === selection.edges && notes === selection.notes;
  return isUnchanged ? selection : { nodes, edges, notes };
}
