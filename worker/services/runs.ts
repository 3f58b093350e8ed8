import type { AgentDocument } from "../agents/document.ts";
import { getRunStub, type RunJson, type RunRequest } from "../agents/run/stub.ts";
import { findStartNode, getInputError, isInputTooLarge } from "../agents/run-input.ts";
import { validateAgents } from "../agents/validator/validate.ts";
import type { Env } from "../env.ts";
import { isWithinDepth } from "../graph/json.ts";
import { LIMITS } from "../graph/limits.ts";
import { runWithRetry } from "../primitives/retry.ts";
import { findRunnableWorkflow } from "../store/agents/runnable.ts";
import type { Sharing } from "../store/sharing.ts";
import { findWorkflowMetadata } from "../store/workflows.ts";
import { createNotFoundError, createTooLargeError, ServiceError } from "./errors.ts";

const MAX_INPUT_DEPTH = 100;
const MAX_CHAT_ID_LENGTH = 150;

export type StartRunOptions = Pick<RunRequest, "workflowId" | "input" | "trigger" | "leaseId"> & {
  /** The run id, for an idempotent start: requests with the same id start one run. */
  id?: string;
  start?: string;
  draft?: boolean;
  wait?: boolean;
};

export type StartedRun = { id: string; run: RunJson; isNew: boolean };

function createWrongKindError(): ServiceError {
  return new ServiceError(
    "wrong-kind",
    'A run requires a workflow of kind "agent", received "voice". Start a call instead.',
  );
}

export async function requireAgentWorkflow(env: Env, id: string): Promise<{ id: string; sharing: Sharing }> {
  const metadata = await findWorkflowMetadata(env.DB, id);
  if (!metadata) throw createNotFoundError("workflow", id);
  if (metadata.kind !== "agent") throw createWrongKindError();
  return { id, sharing: metadata.sharing };
}

/** Validates the input and starts a run. With `wait`, resolves when the run ends or is blocked. */
export async function startRun(env: Env, options: StartRunOptions): Promise<StartedRun> {
  const { workflowId, input, trigger, leaseId } = options;
  if (!isWithinDepth(input, MAX_INPUT_DEPTH)) {
    throw new ServiceError("malformed", `input exceeds the maximum nesting depth of ${MAX_INPUT_DEPTH}.`);
  }
  if (isInputTooLarge(input)) throw createTooLargeError("The run input", LIMITS.runInputBytes);
  if (typeof input.chat_id === "string" && input.chat_id.length > MAX_CHAT_ID_LENGTH) {
    throw new ServiceError(
      "malformed",
      `chat_id has ${input.chat_id.length} characters; the maximum is ${MAX_CHAT_ID_LENGTH}.`,
    );
  }
  const { document, version } = await loadRunnableDocument(env, options);
  const start = findStartNode(document, options.start);
  if (!start) throw new ServiceError("unknown-start", `Start node "${options.start}" was not found in the workflow.`);
  const inputError = getInputError(start, input);
  if (inputError) throw new ServiceError("bad-input", inputError);
  const id = options.id ?? crypto.randomUUID();
  const request = { id, workflowId, version, document, start: start.id, input, trigger, depth: 0, leaseId };
  const requestStart = () => getRunStub(env, id).start(request, options.wait ?? false);
  // Retry once: if the Durable Object restarted, the retry joins the resumed run.
  const result = await runWithRetry(requestStart, { delaysMs: [0] });
  return { id, ...result };
}

async function loadRunnableDocument(
  env: Env,
  { workflowId, draft }: StartRunOptions,
): Promise<{ document: AgentDocument; version: number | null }> {
  const runnable = await findRunnableWorkflow<AgentDocument>(env.DB, workflowId, draft);
  if (!runnable) throw createNotFoundError("workflow", workflowId);
  if (runnable.kind !== "agent") throw createWrongKindError();
  const { document } = runnable;
  if (!document) throw new ServiceError("disabled", "The workflow is not enabled. Publish it, or run its draft.");
  if (!draft) return { document, version: runnable.version };
  const issues = validateAgents(document);
  if (issues.some(({ severity }) => severity === "error")) {
    throw new ServiceError("invalid", "Cannot start a run: the draft has validation errors.", issues);
  }
  return { document, version: null };
}
