import type { ChatEvent, ChatFile } from "../../../worker/agents/chat/record.ts";
import type { RunStatus } from "../../../worker/agents/run/events.ts";
import type { Json, JsonObject } from "../../../worker/graph/json.ts";

export interface ToolCallView {
  call: number;
  name: string;
  args: Json;
  outcome?: { ok: boolean; result: Json };
  /** The node run that this tool call started. */
  child?: NodeRunView;
}

/** The display state of one node run. */
export interface NodeRunView {
  id: string;
  nodeId: string;
  parentId: string | null;
  state: RunStatus;
  case: string | null;
  /** True if it is rendered under its parent tool call. */
  isNested: boolean;
  rounds: { text: string; uses: ToolCallView[] }[];
  /** The partial text of the reply that is streaming. */
  streamed: string;
  output?: Json;
  error?: string;
}

/** A user message and the run that it started. */
export interface Turn {
  runId: string;
  message?: { text: string; files: ChatFile[] };
  status: RunStatus;
  error?: string;
  /** Set when no agent produced a text reply. */
  output?: Json;
  steps: Map<string, NodeRunView>;
  approvals: { id: string; nodeRunId: string; tool: string; args: JsonObject; expiresAt: number }[];
}

/** Applies `event` to `turns`. Replaces only the affected turn object, so that other turns do not re-render. */
export function applyEvent(turns: Map<string, Turn>, event: ChatEvent): void {
  if (event.type === "cleared") {
    turns.clear();
    return;
  }
  const { runId } = event;
  const turn: Turn = { runId, status: "pending", steps: new Map(), approvals: [], ...turns.get(runId) };
  turns.set(runId, turn);
  if (event.type === "user") turn.message = { text: event.text, files: event.files };
  else if (event.type === "output") turn.output = event.output;
  else if (event.type === "run") Object.assign(turn, { status: event.status, error: event.error });
  else if ("nodeRunId" in event) applyNodeRunEvent(turn, getOrCreateNodeRun(turn, event), event);
}

function getOrCreateNodeRun(
  { steps }: Turn,
  { nodeRunId: id, nodeId }: { nodeRunId: string; nodeId: string },
): NodeRunView {
  const nodeRun = steps.get(id) ?? {
    id,
    nodeId,
    parentId: null,
    state: "in_progress",
    case: null,
    isNested: false,
    rounds: [],
    streamed: "",
  };
  steps.set(id, nodeRun);
  return nodeRun;
}

function findToolCall(nodeRun: NodeRunView | undefined, call: number | undefined): ToolCallView | undefined {
  return nodeRun?.rounds.flatMap(({ uses }) => uses).find((toolCall) => toolCall.call === call);
}

function applyNodeRunEvent(turn: Turn, nodeRun: NodeRunView, event: ChatEvent): void {
  switch (event.type) {
    case "node":
      Object.assign(nodeRun, {
        state: event.state,
        case: event.case ?? null,
        output: event.output,
        error: event.error,
      });
      // Stopping a run closes its approvals without a `decision` event.
      if (event.state !== "blocked")
        turn.approvals = turn.approvals.filter(({ nodeRunId }) => nodeRunId !== nodeRun.id);
      break;
    case "called": {
      const toolCall = findToolCall(turn.steps.get(event.parentId), event.call);
      nodeRun.parentId = event.parentId;
      nodeRun.isNested = toolCall !== undefined && event.mode !== "handoff";
      if (toolCall && nodeRun.isNested) toolCall.child = nodeRun;
      break;
    }
    case "delta":
      nodeRun.streamed += event.text;
      break;
    case "retry":
      nodeRun.streamed = "";
      break;
    case "reply":
      nodeRun.streamed = "";
      nodeRun.rounds.push({
        text: event.text,
        uses: event.toolCalls.map(({ call, name, args }) => ({ call, name, args })),
      });
      break;
    case "tool_result": {
      const toolCall = findToolCall(nodeRun, event.call);
      if (toolCall) toolCall.outcome = { ok: event.ok, result: event.result };
      break;
    }
    case "approval":
      nodeRun.state = "blocked";
      turn.approvals = [...turn.approvals, event];
      break;
    case "decision":
      nodeRun.state = "in_progress";
      turn.approvals = turn.approvals.filter(({ id }) => id !== event.id);
      break;
  }
}
