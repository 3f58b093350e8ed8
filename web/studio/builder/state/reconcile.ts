import type { Workflow } from "../../../../worker/api/schemas/workflow.ts";
import { CONTENT_KEYS, type Content, getContent } from "./content.ts";
import type { EditorState } from "./editor.ts";
import type { UnsavedChanges } from "./local-draft.ts";
import { isJsonEqual } from "./same-json.ts";

/**
 * Merges the server's `latest` workflow into `state`, part by part. A part changed only on the server is adopted; a
 * part changed on both sides is a conflict. `unacknowledgedSaves` received no response, but the server may have applied
 * them.
 */
export function reconcileWorkflow(
  state: EditorState,
  latest: Workflow,
  unacknowledgedSaves: readonly Content[],
): Partial<EditorState> {
  if (latest.revision < (state.conflict ?? state.workflow).revision) return {};
  if (state.conflict) return { conflict: latest };
  let { saved, content } = state;
  for (const part of CONTENT_KEYS) {
    if (isJsonEqual(latest[part], state.workflow[part])) continue;
    const localMatch = [content, ...unacknowledgedSaves].find((candidate) =>
      isJsonEqual(candidate[part], latest[part]),
    );
    if (!localMatch && content[part] !== saved[part]) return { conflict: latest };
    const value = (localMatch ?? getContent(latest))[part];
    saved = { ...saved, [part]: value };
    if (!localMatch) content = { ...content, [part]: value };
  }
  // Clear the undo history after a remote change, because an undo would overwrite that change.
  const history = content === state.content ? {} : { past: [], future: [] };
  return { workflow: latest, saved, content, ...history };
}

/** Restores a previous session's unsaved changes. Sets `conflict` if their base `revision` is stale. */
export function restoreUnsavedChanges(
  { workflow, content }: EditorState,
  { revision, parts }: UnsavedChanges,
): Partial<EditorState> {
  if (CONTENT_KEYS.every((part) => !(part in parts) || isJsonEqual(parts[part], workflow[part]))) return {};
  const restored = { content: { ...content, ...parts }, past: [content] };
  if (revision === workflow.revision) return restored;
  return { ...restored, workflow: { ...workflow, revision }, conflict: workflow };
}
