import type { Content } from "./content.ts";

/** Edits that the server has not acknowledged, with their base `revision`. */
export interface UnsavedChanges {
  revision: number;
  parts: Partial<Content>;
}

export interface LocalDraftStore {
  /** The unsaved changes stored by a previous session, if any. */
  recoveredChanges: UnsavedChanges | undefined;
  /** Writes `changes` to storage. Returns false if the write fails. */
  write(changes: UnsavedChanges): boolean;
  clear(): void;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isObjectArray(value: unknown): boolean {
  return Array.isArray(value) && value.every(isObject);
}

/** Checks the structure that the editor dereferences. The workflow schema would reject a draft that is mid-edit. */
function isUnsavedChanges(value: unknown): value is UnsavedChanges {
  if (!isObject(value) || !Number.isInteger(value.revision) || !isObject(value.parts)) return false;
  const { name = "", draft, behavior = {}, speech = {} } = value.parts;
  const isValidDraft =
    draft === undefined ||
    (isObject(draft) && [draft.nodes, draft.edges ?? [], draft.notes ?? []].every(isObjectArray));
  return typeof name === "string" && isValidDraft && isObject(behavior) && isObject(speech);
}

/** Parses a storage entry. Returns `undefined` if `entry` is corrupt. */
function parseUnsavedChanges(entry: string | null): UnsavedChanges | undefined {
  try {
    const value: unknown = JSON.parse(entry ?? "");
    return isUnsavedChanges(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Opens the local draft store with a per-session storage key, so that a save in one tab does not clear another tab's
 * unsaved changes.
 */
export function openLocalDraftStore(storage: Storage, workflowId: string): LocalDraftStore {
  const prefix = `callsheet:unsaved:${workflowId}:`;
  const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
  const sessionKey = `${prefix}${Date.now()}:${Math.random().toString(36).slice(2)}`;
  let recoveredKey: string | undefined;
  let recoveredChanges: UnsavedChanges | undefined;
  // Keys sort by creation time, so the newest valid entry is recovered.
  for (const key of keys.filter((key) => key.startsWith(prefix)).sort()) {
    const changes = parseUnsavedChanges(storage.getItem(key));
    if (changes) [recoveredKey, recoveredChanges] = [key, changes];
    else storage.removeItem(key);
  }

  function removeRecoveredEntry(): void {
    if (recoveredKey) storage.removeItem(recoveredKey);
    recoveredKey = undefined;
  }

  return {
    recoveredChanges,
    write(changes) {
      try {
        storage.setItem(sessionKey, JSON.stringify(changes));
      } catch {
        return false;
      }
      removeRecoveredEntry();
      return true;
    },
    clear() {
      storage.removeItem(sessionKey);
      removeRecoveredEntry();
    },
  };
}
