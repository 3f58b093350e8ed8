import { isJsonObject, type Json, type JsonObject } from "../../../graph/json.ts";
import { isIdempotent } from "../../../graph/request.ts";
import type { Tool, ToolInvocation, ToolResult } from "../../../graph/tool.ts";
import type { HistoryEntry } from "../../history.ts";
import type { CallEventData } from "../../record.ts";
import type { ResolvedToolCall } from "../output/speech-handle.ts";

/**
 * Maximum length of a tool result in the history. Results are truncated, because they are billed as input for every
 * later reply.
 */
const MAX_HISTORY_CHARACTERS = 8_000;
const MAX_LOGGED_CHARACTERS = 128 * 1024;

const OUTCOME_UNKNOWN: ToolResult = {
  ok: false,
  reason: "outcome-unknown",
  message: "The call restarted while this request was in flight, so it was not sent again. It may have succeeded.",
};

/** A completed tool call. */
export interface ToolExecution {
  name: string;
  args: JsonObject;
  result: ToolResult;
  durationMs: number;
  /** Undefined if the model called a tool that the node does not define. */
  tool?: Tool;
}

export interface ToolInvoker {
  invokeTool(invocation: ToolInvocation): Promise<ToolResult>;
  /** Resolves once the current turn is committed and the checkpoint is durable. */
  flush(): Promise<void>;
}

/** Sends a request. One that is not idempotent waits for `flush`, and is never resent by a restored call. */
export async function sendToolRequest(
  invoker: ToolInvoker,
  invocation: ToolInvocation,
  isRestored: boolean,
): Promise<ToolExecution> {
  const { tool, operation, args } = invocation;
  const execution = { name: operation ?? tool.name, args, tool };
  if (!isIdempotent(tool)) {
    if (isRestored) return { ...execution, result: OUTCOME_UNKNOWN, durationMs: 0 };
    await invoker.flush();
  }
  const startedAt = Date.now();
  const result = await invoker.invokeTool(invocation);
  return { ...execution, result, durationMs: Date.now() - startedAt };
}

/** Runs a model's tool call. An unknown name or invalid arguments become an error result for the model. */
export async function executeToolCall(
  invoker: ToolInvoker,
  { name, args: argumentsJson, definition }: ResolvedToolCall,
  context: Pick<ToolInvocation, "scope" | "idempotencyKey">,
  isRestored: boolean,
): Promise<ToolExecution> {
  const args = parseArguments(argumentsJson);
  if (definition && args) {
    const { tool, operation } = definition;
    return { ...(await sendToolRequest(invoker, { tool, operation, args, ...context }, isRestored)), name };
  }
  const message = definition
    ? "The arguments are not a JSON object."
    : `Tool ${name} is not available at the current node.`;
  return { name, args: args ?? {}, result: { ok: false, reason: "bad-call", message }, durationMs: 0 };
}

function parseArguments(argumentsJson: string): JsonObject | undefined {
  try {
    const args: Json = JSON.parse(argumentsJson || "{}");
    return isJsonObject(args) ? args : undefined;
  } catch {
    return undefined;
  }
}

export function toHistoryEntry({ name, args, result }: ToolExecution): HistoryEntry {
  const text = JSON.stringify(result.ok ? result.value : { error: result.message });
  return {
    role: "tool",
    callId: crypto.randomUUID(),
    name: name.replace(/[^\w-]/g, "_").slice(0, 64),
    args,
    result: text.length > MAX_HISTORY_CHARACTERS ? `${text.slice(0, MAX_HISTORY_CHARACTERS)}… (cut short)` : text,
  };
}

export function toToolEvent(
  nodeId: string,
  { name, args, result, durationMs }: ToolExecution,
): CallEventData & { type: "tool" } {
  const common = { type: "tool", nodeId, name, args, ok: result.ok, status: result.status, durationMs } as const;
  if (!result.ok) return { ...common, result: result.message, reason: result.reason };
  const { length } = JSON.stringify(result.value);
  return length > MAX_LOGGED_CHARACTERS
    ? {
        ...common,
        result: `Response omitted: it has ${length} characters; the maximum is ${MAX_LOGGED_CHARACTERS}`,
        omitted: true,
      }
    : { ...common, result: result.value };
}
