import type { JsonObject } from "../graph/json.ts";
import { renderValue } from "../graph/template/render.ts";
import type { Tool } from "../graph/tool.ts";
import type { TranscriptMessage } from "./chat/stub.ts";
import type { AgentDocument, AgentVoice } from "./document.ts";
import { getDeclaredTool } from "./edge-tools.ts";
import { buildGraphIndex } from "./graph-index.ts";
import { renderInstructions } from "./loop/prompt.ts";
import { type MemoryQuery, toTranscript } from "./memory/exchange.ts";
import { renderMemoryId } from "./memory/memory-id.ts";

export interface VoiceAgent {
  nodeId: string;
  /** The rendered system prompt. It must not be evaluated as a template again. */
  system: string;
  predefined: TranscriptMessage[];
  model: string | undefined;
  voice: AgentVoice;
  tools: Tool[];
  /** The scope for rendering the tools' templates. */
  scope: JsonObject;
  /**
   * `id` identifies the Chat object, and the value is the query for its `readMemory`. Undefined if the node has no
   * persistent memory.
   */
  memory: (MemoryQuery & { id: string }) | undefined;
}

/**
 * Returns the call configuration of the voice-enabled Agent node `nodeId`, or of the first one. `input` is used as
 * every Start node's output. Tool nodes with `approval` or `args` are omitted, because voice calls support neither.
 */
export function describeVoiceAgent(
  document: AgentDocument,
  input: JsonObject,
  nodeId?: string,
): VoiceAgent | undefined {
  const graphIndex = buildGraphIndex(document);
  const indexedNode = [...graphIndex.indexedNodes.values()].find(
    ({ node }) => node.type === "agent" && node.voice && (nodeId ?? node.id) === node.id,
  );
  if (indexedNode?.node.type !== "agent") return undefined;
  const { node } = indexedNode;
  const upstream = { ...Object.fromEntries(graphIndex.starts.map((start) => [start.node.id, input])), input };
  const scope = { ...upstream, ...(renderValue(node.mappings ?? {}, upstream) as JsonObject) };
  const { system, predefined } = renderInstructions(node, scope);
  const callableEdges = indexedNode.uses.filter(
    ({ to }) => to.node.type === "tool" && !to.node.approval && Object.keys(to.node.args ?? {}).length === 0,
  );
  const { id: template = "", limit, trim, summarize } = node.memory ?? {};
  const id = renderMemoryId(template, scope);
  return {
    nodeId: node.id,
    system,
    predefined: toTranscript({ exchanges: [{ id: "", messages: predefined }] }),
    model: node.model,
    voice: typeof node.voice === "object" ? node.voice : {},
    tools: callableEdges.flatMap((indexedEdge) => getDeclaredTool(graphIndex, indexedEdge) ?? []),
    scope,
    memory: id ? { id, limit, trim, summarize } : undefined,
  };
}
