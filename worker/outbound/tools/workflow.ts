import type { Env } from "../../env.ts";
import { LIMITS } from "../../graph/limits.ts";
import type { ToolInvocation, ToolResult } from "../../graph/tool.ts";
import { computeSha256 } from "../../primitives/crypto.ts";
import { runWithRetry } from "../../primitives/retry.ts";

/** The default timeout in a voice call, equal to that of an HTTP tool. A parent run enforces its own timeout. */
const CALL_TIMEOUT_MS = 10_000;
const RETRY_DELAYS_MS = [0, 0, 0];

/**
 * Invokes a workflow as a tool. The run id is derived from `idempotencyKey`, so a retried invocation attaches to the
 * existing run.
 */
export async function callWorkflowTool(
  env: Env,
  workflowId: string,
  { args: input, idempotencyKey, parent, depth: parentDepth = 0 }: ToolInvocation,
  timeoutMs = parent ? undefined : CALL_TIMEOUT_MS,
): Promise<ToolResult> {
  const depth = parentDepth + 1;
  if (depth > LIMITS.nesting) {
    return {
      ok: false,
      reason: "too-deep",
      message: `Workflow nesting depth is ${depth}; the maximum is ${LIMITS.nesting}.`,
    };
  }
  const id = buildWorkflowRunId(idempotencyKey);

  /**
   * Invokes the run. A Durable Object restart invalidates the stub and resumes the run, so each retry uses a new stub.
   */
  function invokeRun(): Promise<ToolResult> {
    return env.RUN.getByName(id).invoke({ id, workflowId, input, trigger: "tool", depth, parent, wait: true });
  }

  const result = runWithRetry(invokeRun, { delaysMs: RETRY_DELAYS_MS });
  if (timeoutMs === undefined) return result;
  const timeout = Promise.withResolvers<ToolResult>();
  const message = `The workflow timed out after ${timeoutMs} ms.`;
  const timer = setTimeout(() => timeout.resolve({ ok: false, reason: "timeout", message }), timeoutMs);
  return Promise.race([result, timeout.promise]).finally(() => clearTimeout(timer));
}

export function buildWorkflowRunId(idempotencyKey: string): string {
  return `run_${computeSha256(idempotencyKey).slice(0, 32)}`;
}
