import type { Env } from "../env.ts";
import type { JsonObject } from "../graph/json.ts";
import { findPublishedWorkflow, type PublishedWorkflow } from "../store/workflows.ts";
import { buildBehaviorDocument } from "../voice/behavior.ts";
import type { CallConfig } from "../voice/call/call-config.ts";
import type { WorkflowDocument } from "./documents.ts";
import { createNotFoundError, ServiceError } from "./errors.ts";
import type { Workflow } from "./workflows.ts";

export type CallableWorkflow = PublishedWorkflow<Workflow>;
export type CallMetadata = Omit<CallConfig, "document">;

/** The configuration and initial variables of a call. */
export interface CallInit {
  config: CallConfig;
  variables: JsonObject;
}

export function createNotVoiceError(): ServiceError {
  return new ServiceError(
    "not-voice",
    "The workflow has no Agent node with voice enabled. Enable voice on an Agent node, or start a run instead of a call.",
  );
}

/** Returns a voice workflow, or an agent workflow with a voice-enabled Agent node. Throws for any other. */
export async function requireCallableWorkflow(env: Env, id: string): Promise<CallableWorkflow> {
  const published = await findPublishedWorkflow<Workflow>(env.DB, id);
  if (!published) throw createNotFoundError("workflow", id);
  if (![published.workflow.draft, published.document].some(isCallable)) throw createNotVoiceError();
  return published;
}

function isCallable(document: WorkflowDocument | null): boolean {
  return document?.kind === "agent" ? document.nodes.some((node) => node.type === "agent" && node.voice) : !!document;
}

/**
 * Returns the draft if requested, the published version if enabled, and otherwise a voice workflow's Behavior prompt.
 */
export function selectCallDocument({ workflow, document }: CallableWorkflow, draft = false): WorkflowDocument {
  if (draft) return workflow.draft;
  if (document || workflow.kind === "voice") return document ?? buildBehaviorDocument(workflow.behavior);
  throw new ServiceError("disabled", `Workflow ${workflow.id} is not enabled. Publish it, or call its draft.`);
}
