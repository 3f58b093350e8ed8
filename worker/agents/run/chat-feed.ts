import type { Env } from "../../env.ts";
import type { Json } from "../../graph/json.ts";
import { toText } from "../../graph/value.ts";
import { touchChat } from "../../store/agents/chats.ts";
import { fileSchema } from "../chat/record.ts";
import { buildChatAddress, type ForwardedEvent, getChatStub } from "../chat/stub.ts";
import { isTerminal, type RunEvent } from "./events.ts";
import type { Execution } from "./execution.ts";
import { getRunOutput } from "./serialize.ts";
import { getHandoffChain, type RunHeader, type RunState } from "./state.ts";
import { getRunStub } from "./stub.ts";

const BATCH_SIZE = 100;
const MAX_FIELD_LENGTH = 64_000;

/** Returns an idempotent task that enqueues the run in its chat, forwards its events, and dequeues it when it ends. */
export function createChatForwarder(env: Env, execution: Execution, chatId: string): () => Promise<void> {
  const { state, events } = execution;
  const { id } = state.header;
  const address = buildChatAddress(state.header, chatId);
  let isListed = isTerminal(state.status);
  let forwardedCount = 0;
  let isDequeued = false;
  return async () => {
    if (isDequeued) return;
    const chat = getChatStub(env, address);
    if (state.status === "pending") {
      const admission = await chat.join(id, createUserEvent(state.header));
      if (admission) execution.start(admission.handedTo);
    }
    if (!isListed) await touchChat(env.DB, address, toText(state.header.input.text));
    isListed = true;
    while (forwardedCount < events.length) {
      const batch = events.slice(forwardedCount, forwardedCount + BATCH_SIZE);
      await chat.publish(
        id,
        batch.flatMap((event) => [...createOutputEvents(event, execution), event]).map(truncateEvent),
      );
      forwardedCount += batch.length;
    }
    if (!isTerminal(state.status)) return;
    const nextRunId = await chat.leave(id, getHandoffTargets(state));
    if (nextRunId) await getRunStub(env, nextRunId).wake();
    isDequeued = true;
  };
}

function createUserEvent({ input, startedAt }: RunHeader): ForwardedEvent {
  const textFields =
    typeof input.text === "string" ? { text: input.text } : { text: JSON.stringify(input), isData: true };
  const files = [input.files].flat().flatMap((file) => fileSchema.safeParse(file).data ?? []);
  return truncateEvent({ type: "user", sequence: 0, at: startedAt, ...textFields, files: files.slice(0, BATCH_SIZE) });
}

/** Returns an `output` event for a completed run that has no user-facing reply. */
function createOutputEvents(event: RunEvent, { state, events }: Execution): ForwardedEvent[] {
  if (event.type !== "run" || event.status !== "completed") return [];
  if (events.some((other) => other.type === "reply" && other.isAnswer)) return [];
  return [{ type: "output", sequence: event.sequence, at: event.at, output: getRunOutput(state) }];
}

/** Truncates fields to `MAX_FIELD_LENGTH` for the chat log's row size limit. The run log retains the full values. */
function truncateEvent(event: ForwardedEvent): ForwardedEvent {
  const fields = Object.entries(event).map(([name, value]: [string, Json | undefined]) => {
    const text = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
    if (text.length <= MAX_FIELD_LENGTH) return [name, value];
    const truncated = `${text.slice(0, MAX_FIELD_LENGTH)}…`;
    if (name === "args") return [name, { shortened: truncated }];
    return [name, ["toolCalls", "reasoning", "files"].includes(name) ? [] : truncated];
  });
  return Object.fromEntries(fields);
}

/** Returns the handoff target of each scheduled agent. A failed handoff does not change the chat's handoff target. */
function getHandoffTargets({ nodeRuns }: RunState): Record<string, string> {
  const roots = [...nodeRuns.values()].filter(
    ({ origin, successor, state }) => !origin && successor && state !== "failed",
  );
  return Object.fromEntries(roots.map((root) => [root.id, (getHandoffChain(root).at(-1) ?? root).indexedNode.node.id]));
}
