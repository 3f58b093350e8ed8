import type { Env } from "../env.ts";
import { type WorkflowWrite, writeWorkflow } from "../store/workflow-writes.ts";
import { findWorkflow, type StoredWorkflow } from "../store/workflows.ts";
import type { Behavior } from "../voice/behavior.ts";
import type { SpeechSettings } from "../voice/speech/settings.ts";
import { assertMaxSize, assertNoErrors, normalizeDocument, type WorkflowDocument } from "./documents.ts";
import { createNotFoundError, ServiceError } from "./errors.ts";

/** Maximum size of a settings object. Two such objects and a maximum-size document fit in D1's 2 MB row limit. */
const MAX_SETTINGS_BYTES = 128 * 1024;
const MAX_ATTEMPTS = 5;

type Content = { draft: WorkflowDocument; behavior: Behavior; speech: SpeechSettings };
type Changes = Omit<NonNullable<WorkflowWrite["changes"]>, keyof Content> & Partial<Content>;
export type Workflow = Omit<StoredWorkflow, keyof Content> & Content;

export async function requireWorkflow(env: Env, id: string): Promise<Workflow> {
  const workflow = await findWorkflow<Workflow>(env.DB, id);
  if (!workflow) throw createNotFoundError("workflow", id);
  return workflow;
}

export function normalizeWorkflowFields<Fields extends Changes>(fields: Fields): Fields {
  assertMaxSize("behavior", fields.behavior, MAX_SETTINGS_BYTES);
  assertMaxSize("speech", fields.speech, MAX_SETTINGS_BYTES);
  return fields.draft ? { ...fields, draft: normalizeDocument(fields.draft) } : fields;
}

/**
 * Saves, publishes, or both. D1 has no interactive transactions, so a publish is a compare-and-set on the validated
 * revision. After a concurrent save, the newer draft is validated and the write is retried.
 */
export async function changeWorkflow(
  env: Env,
  id: string,
  { changes, publish: isPublishRequested, revision, by }: Omit<WorkflowWrite, "changes"> & { changes?: Changes },
): Promise<Workflow> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const current = await requireWorkflow(env, id);
    if (revision !== undefined && revision !== current.revision) {
      const message = `The workflow was modified concurrently: the current revision is ${current.revision}, received ${revision}.`;
      throw new ServiceError("stale-revision", message);
    }
    const draft = changes?.draft ?? current.draft;
    if (draft.kind !== current.kind) {
      throw new ServiceError(
        "malformed",
        `draft.kind is immutable: expected "${current.kind}", received "${draft.kind}"`,
      );
    }
    const publish = isPublishRequested || (changes?.enabled && current.publishedVersion === null);
    if (publish) assertNoErrors(draft);
    const updatedWorkflow = await writeWorkflow<Workflow>(env.DB, id, {
      changes,
      publish,
      by,
      revision: publish ? current.revision : revision,
    });
    if (updatedWorkflow) return updatedWorkflow;
  }
  throw new ServiceError(
    "conflict",
    `The draft was modified concurrently during ${MAX_ATTEMPTS} publish attempts. Try again.`,
  );
}

/** Validates the draft and publishes it as the next version. With `revision`, throws if the draft has changed since. */
export function publishWorkflow(
  env: Env,
  id: string,
  options: Pick<WorkflowWrite, "by" | "revision">,
): Promise<Workflow> {
  return changeWorkflow(env, id, { ...options, publish: true });
}
