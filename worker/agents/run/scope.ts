import { collectTemplates, type ExpressionSource } from "../../graph/checks/sources.ts";
import type { Json, JsonObject } from "../../graph/json.ts";
import { renderValue } from "../../graph/template/render.ts";
import type { IndexedNode } from "../graph-index.ts";
import { createErrorValue } from "../schedule.ts";
import { getReferencedRootNames } from "../sources.ts";
import type { NodeRun, RunState } from "./state.ts";

/** A node run, or a node that is about to start. */
type ScopeOwner = Pick<NodeRun, "indexedNode" | "input" | "origin">;

/** Builds a scope with only the names that `sources` reference, so its cost is independent of the graph size. */
export function buildNodeScope(state: RunState, owner: ScopeOwner, sources: ExpressionSource[]): JsonObject {
  return buildScope(sources, (name) => resolveMappedName(state, owner, name));
}

function buildScope(sources: ExpressionSource[], resolveName: (name: string) => Json | undefined): JsonObject {
  const entries = [...new Set(sources.flatMap(getReferencedRootNames))].map((name) => [name, resolveName(name)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function resolveMappedName(state: RunState, owner: ScopeOwner, name: string): Json | undefined {
  const { node } = owner.indexedNode;
  const mappings = node.type === "note" ? undefined : node.mappings;
  if (!mappings || !Object.hasOwn(mappings, name)) return resolveInheritedName(state, owner, name);
  const template = mappings[name] ?? null;
  return renderValue(
    template,
    buildScope(collectTemplates(name, template), (other) => resolveInheritedName(state, owner, other)),
  );
}

function resolveInheritedName(state: RunState, { input, origin }: ScopeOwner, name: string): Json | undefined {
  if (origin)
    return name === "args" && origin.mode !== "handoff" ? origin.args : resolveMappedName(state, origin.parent, name);
  return name === "input" ? input.value : getNodeResult(state, state.graphIndex.indexedNodes.get(name));
}

function getNodeResult({ schedule }: RunState, indexedNode: IndexedNode | undefined): Json | undefined {
  const outcome = indexedNode && schedule.outcomes.get(indexedNode);
  if (indexedNode && outcome?.state === "failed") return createErrorValue(indexedNode.node.id, outcome.error);
  return outcome?.state === "completed" ? outcome.output.value : undefined;
}
