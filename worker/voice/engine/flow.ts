import { assignEdgeIds } from "../../graph/edge-ids.ts";
import type { Tool } from "../../graph/tool.ts";
import type { Global, VoiceDocument, VoiceEdge, VoiceNode, VoiceSettings } from "../document.ts";
import type { Variable } from "../variable.ts";
import { describeNode, getBehavior } from "./nodes/registry.ts";
import type { NodeRequest } from "./nodes/types.ts";

export type Edge = VoiceEdge & { id: string };
export type GlobalNode = VoiceNode & { global: Global };

/** A node's outgoing edges by type, each list in document order. */
export type EdgesByType = Record<Edge["type"], Edge[]>;

/** An indexed document, so the cost of an engine step does not depend on the document's size. */
export interface Flow {
  document: VoiceDocument;
  settings: VoiceSettings;
  nodes: ReadonlyMap<string, VoiceNode>;
  outgoingEdges: ReadonlyMap<string, EdgesByType>;
  variables: ReadonlyMap<string, Variable>;
  tools: ReadonlyMap<string, Tool>;
  /** The global nodes, in document order. */
  globals: GlobalNode[];
}

const NO_EDGES: EdgesByType = { equation: [], prompt: [], else: [], error: [] };

/** Indexes `document` as a `Flow`. Equations and templates are parsed lazily, on first use. */
export function compileFlow(document: VoiceDocument): Flow {
  const outgoingEdges = new Map<string, EdgesByType>();
  for (const edge of assignEdgeIds(document.edges ?? [])) {
    const nodeEdges = outgoingEdges.get(edge.from) ?? { equation: [], prompt: [], else: [], error: [] };
    nodeEdges[edge.type].push(edge);
    outgoingEdges.set(edge.from, nodeEdges);
  }
  return {
    document,
    settings: document.settings ?? {},
    nodes: new Map(document.nodes.map((node) => [node.id, node])),
    outgoingEdges,
    variables: new Map(document.variables?.map((variable) => [variable.name, variable])),
    tools: new Map(document.tools?.map((tool) => [tool.name, tool])),
    globals: document.nodes.filter((node): node is GlobalNode => node.global !== undefined),
  };
}

/** Memoizes `compute` per `Flow` instance. */
export function memoizeByFlow<Result>(compute: (flow: Flow) => Result): (flow: Flow) => Result {
  const results = new WeakMap<Flow, Result>();
  return (flow) => {
    const result = results.get(flow) ?? compute(flow);
    results.set(flow, result);
    return result;
  };
}

export function getOutgoingEdges(flow: Flow, nodeId: string): EdgesByType {
  return flow.outgoingEdges.get(nodeId) ?? NO_EDGES;
}

/** Returns the node's non-error edges in evaluation order. */
export function getRoutableEdges(flow: Flow, nodeId: string): Edge[] {
  const outgoingEdges = getOutgoingEdges(flow, nodeId);
  return [...outgoingEdges.equation, ...outgoingEdges.prompt, ...outgoingEdges.else.slice(0, 1)];
}

/** Returns the names of the variables that `node` extracts from user input. */
export function getExtractedVariables(node: VoiceNode): string[] {
  const { extracted = [], required = [] } = describeNode(node);
  const names = [...extracted, ...required];
  return names.length > 1 ? [...new Set(names)] : names;
}

export function getRequiredVariables(node: VoiceNode): string[] {
  return describeNode(node).required ?? [];
}

export function isWaitingNode(node: VoiceNode): boolean {
  return describeNode(node).mode === "waiting";
}

/** Whether `node` handles user turns. A non-waiting node handles them while a required variable is missing. */
export function isInputNode(node: VoiceNode): boolean {
  return getBehavior(node).acceptsInput === true;
}

/** Returns the declared tools that the model may call at `node`. */
export function getModelTools(flow: Flow, node: VoiceNode): Tool[] {
  return (
    getBehavior(node)
      .getModelTools?.(node)
      ?.flatMap((name) => flow.tools.get(name) ?? []) ?? []
  );
}

/** Describes the request that the node sends. Returns undefined if it sends none, or does not exist. */
export function describeNodeRequest(flow: Flow, nodeId: string): NodeRequest | undefined {
  const node = flow.nodes.get(nodeId);
  return node && getBehavior(node).describeRequest?.(node, flow);
}
