import type { ToolFailure } from "../../graph/tool.ts";
import { buildErrorLine, emitLine } from "./node-lines.ts";
import { emitNotice, type StepContext } from "./step-context.ts";

export function endCall(context: StepContext, outcome: string): undefined {
  Object.assign(context.state, { phase: "ended", outcome, pendingDecision: undefined });
  context.effects.push({ type: "end", outcome });
}

export function endCallWithError(context: StepContext, code: string, message: string): undefined {
  emitNotice(context, code, message);
  emitLine(context, buildErrorLine(context));
  return endCall(context, "error");
}

/** Sets `error.reason` and `error.status`. They persist until the next failure, or until the same node succeeds. */
export function updateLastError(context: StepContext, nodeId: string, result: { ok: true } | ToolFailure): void {
  const { state } = context;
  if (result.ok && state.error?.nodeId !== nodeId) return;
  state.error = result.ok ? undefined : { nodeId, reason: result.reason, status: result.status };
  context.scope = undefined;
}
