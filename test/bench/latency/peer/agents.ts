import { handoff } from "@openai/agents";
import { RealtimeAgent } from "@openai/agents-realtime";
import { z } from "zod";
import type { VoiceDocument, VoiceNode } from "../../../../worker/voice/document.ts";

/**
 * Builds one agent per node that waits for input or ends the call, and one handoff per edge. Returns the start agent.
 *
 * Other nodes add no latency for the peer: conditions, assignments and requests are merged into the handoff, values are
 * its arguments, and reply-only globals are in every agent's instructions. A turn therefore takes one response without
 * a transition, and at most two with one.
 */
export function buildAgents(flow: string, document: VoiceDocument): RealtimeAgent {
  const agentNodes = document.nodes.filter(isAgentNode);
  const agents = new Map(
    agentNodes.map((node) => [
      node.id,
      new RealtimeAgent({ name: node.id, instructions: buildInstructions(flow, document, node) }),
    ]),
  );
  for (const node of agentNodes.filter(({ type }) => type !== "end")) {
    const handoffs = findHandoffs(document, node.id, []);
    for (const { id, global } of agentNodes) if (global) handoffs.set(id, "The caller asks for a person");
    handoffs.delete(node.id);
    const names = getExtractedNames(node);
    const inputType = z.object(Object.fromEntries(names.map((name) => [name, z.string().nullable()])));
    agents.get(node.id)!.handoffs = [...handoffs].map(([to, toolDescriptionOverride]) =>
      handoff(agents.get(to)!, {
        toolDescriptionOverride,
        ...(names.length > 0 && { inputType, onHandoff: () => {} }),
      }),
    );
  }
  const [first] = agents.has(document.start!) ? [document.start!] : findHandoffs(document, document.start!, []).keys();
  return agents.get(first!)!;
}

function isAgentNode(node: VoiceNode): boolean {
  if (node.type === "conversation") return node.wait !== false && !node.global;
  return ["collector", "end", "transfer"].includes(node.type);
}

function getExtractedNames(node: VoiceNode): string[] {
  if (node.type === "collector") return [node.variable!];
  return node.type === "conversation" ? [...(node.extract ?? []), ...(node.require ?? [])] : [];
}

/** Returns the agents reachable from `from`, each with the conditions on its path. */
function findHandoffs(document: VoiceDocument, from: string, visitedIds: string[]): Map<string, string> {
  const handoffs = new Map<string, string>();
  for (const { to, type, condition, label } of document.edges?.filter((edge) => edge.from === from) ?? []) {
    const next = document.nodes.find(({ id }) => id === to);
    if (!next || visitedIds.includes(to)) continue;
    const reason = condition ?? label ?? (visitedIds.length ? "" : type === "error" ? "It failed" : "The step is done");
    const downstream = isAgentNode(next) ? new Map([[to, ""]]) : findHandoffs(document, to, [...visitedIds, to]);
    for (const [id, rest] of downstream)
      if (!handoffs.has(id)) handoffs.set(id, [reason, rest].filter(Boolean).join("; "));
  }
  return handoffs;
}

/** Builds an agent's instructions with the shared text first, so that the provider can cache the prefix. */
function buildInstructions(flow: string, document: VoiceDocument, node: VoiceNode): string {
  const globalReplies = document.nodes.map(
    (other) =>
      other.type === "conversation" &&
      other.global?.type === "prompt" &&
      `${other.global.condition}: ${other.firstMessage}`,
  );
  const opening = "firstMessage" in node ? node.firstMessage : "message" in node && node.message;
  return [
    document.settings?.globalPrompt,
    ...globalReplies,
    `Step: ${flow} ${node.id}`,
    opening && `Open with: ${opening}`,
    "prompt" in node && node.prompt,
    node.type === "collector" && node.confirm !== false && "Read the answer back, and have it confirmed.",
  ]
    .filter(Boolean)
    .join("\n");
}
