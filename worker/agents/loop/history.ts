import { collectTemplates } from "../../graph/checks/sources.ts";
import { AGENT_DEFAULTS, type AgentNodeOf } from "../document.ts";
import { createSummaryMessage, type Exchange, getMessageText, type MemoryWindow } from "../memory/exchange.ts";
import { renderMemoryId } from "../memory/memory-id.ts";
import { trimExchanges } from "../memory/trim.ts";
import { getNodeRunIds } from "../run/derived-events.ts";
import { type NodeRunContext, runDurableEffect } from "../run/node-context.ts";
import { buildNodeScope } from "../run/scope.ts";
import type { MemoryStore } from "../run/services.ts";
import { getHandoffChain, getHandoffRoot, type NodeRun } from "../run/state.ts";
import { type Message, stripSignatures } from "./message.ts";

const SUMMARY_PROMPT =
  "Summarise this conversation for the assistant that will continue it. " +
  "Keep names, numbers, preferences, decisions and open questions. Answer with the summary alone.";

/**
 * Returns the messages that precede this node run's: stored memory, then the handoff chain's messages. They are not
 * copied to the run log, which would make a chat's storage quadratic in its length.
 */
export async function loadHistory(context: NodeRunContext, node: AgentNodeOf<"agent">): Promise<Message[]> {
  const chain = getHandoffChain(context.nodeRun);
  const windows = await Promise.all(chain.map((agentRun) => loadMemoryWindow(context, agentRun)));
  const summary = windows.find((memoryWindow) => memoryWindow.summary)?.summary;
  const exchanges = mergeWindows(windows, node).filter(({ id }) => id !== buildExchangeId(context));
  const handoffMessages = chain.slice(0, -1).flatMap(({ indexedNode, messages }) => {
    return indexedNode.node.type === "agent" && indexedNode.node.model === node.model
      ? messages
      : stripSignatures(messages);
  });
  const prefix = summary ? [createSummaryMessage(summary)] : [];
  return [...prefix, ...exchanges.flatMap(({ messages }) => messages), ...handoffMessages];
}

/**
 * Saves the exchange to memory. Each agent in the handoff chain stores the whole chain's messages, so its history is
 * complete after a handoff back to it.
 */
export async function saveToMemory(context: NodeRunContext): Promise<void> {
  const messages = stripSignatures(getHandoffChain(context.nodeRun).flatMap((agentRun) => agentRun.messages));
  if (messages.length > 0)
    await getMemoryStore(context, context.nodeRun)?.saveExchange({ id: buildExchangeId(context), messages });
}

function buildExchangeId({ execution, nodeRun }: NodeRunContext): string {
  return `${execution.state.header.id}:${getHandoffRoot(nodeRun).id}`;
}

function getMemoryStore({ execution }: NodeRunContext, agentRun: NodeRun): MemoryStore | undefined {
  const { node } = agentRun.indexedNode;
  const template = (node.type === "agent" && node.memory?.id) || "";
  const id = renderMemoryId(
    template,
    buildNodeScope(execution.state, agentRun, collectTemplates("memory.id", template)),
  );
  return id ? execution.services.getMemoryStore(node.id, id) : undefined;
}

/** Deduplicates exchanges by id, retaining the position from the earliest agent in the handoff chain. */
function mergeWindows(windows: MemoryWindow[], { memory }: AgentNodeOf<"agent">): Exchange[] {
  if (windows.length === 1) return windows[0]?.exchanges ?? [];
  const newestFirst = windows.flatMap(({ exchanges }) => exchanges.toReversed());
  const distinct = [...new Map(newestFirst.map((exchange) => [exchange.id, exchange])).values()];
  const prefix = memory?.trim === "drop_middle" ? distinct.at(-1) : undefined;
  return trimExchanges(distinct, memory?.limit ?? AGENT_DEFAULTS.memoryLimit, prefix);
}

async function loadMemoryWindow(context: NodeRunContext, agentRun: NodeRun): Promise<MemoryWindow> {
  const { execution, nodeRun, signal } = context;
  const { node } = agentRun.indexedNode;
  const memory = getMemoryStore(context, agentRun);
  if (!memory || node.type !== "agent") return { exchanges: [] };
  const { limit, trim, summarize } = node.memory ?? {};
  const memoryWindow = await runDurableEffect(context, () => memory.loadWindow({ limit, trim, summarize }));
  if (!memoryWindow.unsummarized) return memoryWindow;

  const { messages, through } = memoryWindow.unsummarized;
  const lines = [
    memoryWindow.summary ?? "",
    ...messages.map((message) => `${message.role}: ${getMessageText(message)}`),
  ];
  const replyPromise = runDurableEffect(context, () =>
    execution.services.callModel({
      settings: { model: node.model },
      system: SUMMARY_PROMPT,
      messages: [{ role: "user", text: lines.join("\n").trim() }],
      tools: [],
      toolChoice: "auto",
      signal,
    }),
  );
  // On failure the previous summary is used, and the next run retries.
  const reply = await replyPromise.catch(() => undefined);
  signal.throwIfAborted();
  if (!reply?.text) return memoryWindow;
  execution.record({ type: "usage", ...getNodeRunIds(nodeRun), usage: reply.usage });
  await runDurableEffect(context, () => memory.saveSummary({ text: reply.text, through }));
  return { ...memoryWindow, summary: reply.text };
}
