import type { Env } from "../../env.ts";
import type { JsonObject } from "../../graph/json.ts";
import { LIMITS } from "../../graph/limits.ts";
import type { ParentRun, ToolFailure, ToolResult } from "../../graph/tool.ts";
import { findRunnableWorkflow } from "../../store/agents/runnable.ts";
import { buildChatObjectName, getChatId } from "../chat/stub.ts";
import type { AgentDocument } from "../document.ts";
import { findStartNode, isInputTooLarge } from "../run-input.ts";
import { getRunOutput } from "./serialize.ts";
import type { RunState } from "./state.ts";
import type { RunRequest } from "./stub.ts";

/** A request from a call or another run to start an agent workflow. `id` is also the name of the Run object. */
export interface InvokeRequest {
  id: string;
  workflowId: string;
  input: JsonObject;
  trigger: "tool" | "after-call";
  depth: number;
  parent?: ParentRun;
  wait: boolean;
}

function createFailure(reason: string, message: string): ToolFailure {
  return { ok: false, reason, message };
}

/** Builds the request for a run invoked by a call or a parent run. Returns a failure if the run cannot start. */
export async function buildRunRequest(env: Env, request: InvokeRequest): Promise<RunRequest | ToolFailure> {
  const { id, workflowId, trigger, depth, parent } = request;
  const workflow = await findRunnableWorkflow<AgentDocument>(env.DB, workflowId);
  if (workflow?.kind !== "agent") return createFailure("not-found", `Agent workflow "${workflowId}" was not found.`);
  const { document } = workflow;
  const start = document && findStartNode(document);
  if (!start) return createFailure("disabled", `The workflow "${workflow.name}" is not enabled. Publish it.`);
  // If an after-call input exceeds the size limit, `events` is dropped and the transcript is retained.
  const input =
    trigger === "after-call" && isInputTooLarge(request.input) ? { ...request.input, events: [] } : request.input;
  if (isInputTooLarge(input)) return createFailure("too-large", "The run input exceeds the limit of 1 MB.");
  const chatId = getChatId(input);
  if (chatId !== null && parent?.chats.includes(buildChatObjectName({ workflowId, draft: false, id: chatId }))) {
    return createFailure(
      "own-chat",
      "Deadlock: this run would queue behind an ancestor run in the same chat. Remove chat_id from its input.",
    );
  }
  return { id, workflowId, version: workflow.version, document, start: start.id, input, trigger, depth, parent };
}

/** Converts the state of a finished run to a `ToolResult`. */
export function toToolResult(state: RunState): ToolResult {
  if (state.status === "stopped") return createFailure("stopped", "The workflow's run was stopped.");
  if (state.status === "failed") return createFailure("failed", `The workflow's run failed. ${state.error}`);
  const value = getRunOutput(state);
  if (JSON.stringify(value).length <= LIMITS.toolResponseBytes) return { ok: true, value };
  return createFailure("too-large", "The workflow output exceeds the tool response limit of 1 MB.");
}
