import type { VoiceNode } from "../document.ts";
import { RETURN } from "../return-target.ts";
import { buildEdgeScope, getOperandValues, isConditionTrue } from "./equations.ts";
import {
  type Edge,
  type GlobalNode,
  getOutgoingEdges,
  getRequiredVariables,
  getRoutableEdges,
  isWaitingNode,
} from "./flow.ts";
import { getGlobalBlockReason } from "./globals.ts";
import { describeNode, isFinalMode } from "./nodes/registry.ts";
import type { CallState } from "./state.ts";
import { emitTrace, type StepContext, type Transition } from "./step-context.ts";
import type { RoutingCheck } from "./trace.ts";

/** One routing pass for a node. Each `try` method is one stage of the routing order, and records its checks. */
export class Router {
  readonly missing: string[];
  readonly #context: StepContext;
  readonly #node: VoiceNode;
  readonly #checks: RoutingCheck[] = [];

  constructor(context: StepContext, node: VoiceNode) {
    this.#context = context;
    this.#node = node;
    this.missing = getMissingVariables(node, context.state);
  }

  tryEquationEdges(): Transition | undefined {
    const edges = getOutgoingEdges(this.#context.flow, this.#node.id).equation;
    if (edges.length === 0) return undefined;
    const scope = buildEdgeScope(this.#context);
    for (const edge of edges) {
      const { id: edgeId, condition = "" } = edge;
      const isTrue = isConditionTrue(this.#context, condition, scope);
      const values = getOperandValues(this.#context, condition, scope);
      this.#checks.push({ kind: "equation", edgeId, condition, values, result: isTrue ? "taken" : "false" });
      if (isTrue) return { type: "edge", edge };
    }
    return undefined;
  }

  /** Evaluates the prompt edges against `selectedEdgeId`, the edge that the Director selected. */
  tryPromptEdges(selectedEdgeId: string | undefined): Transition | undefined {
    for (const edge of getOutgoingEdges(this.#context.flow, this.#node.id).prompt) {
      if (edge.id === selectedEdgeId) return this.#tryEdge(edge);
      this.#checks.push({ kind: "prompt", edgeId: edge.id, condition: edge.condition ?? "", result: "false" });
    }
    return undefined;
  }

  /** Evaluates the matched globals. `matches` must be in document order. */
  tryGlobals(matches: GlobalNode[], isPromptPending = false): Transition | undefined {
    const { state } = this.#context;
    for (const node of matches) {
      const blockReason = getGlobalBlockReason(node, this.#node, state, state.turn);
      this.#checks.push({ kind: "global", globalId: node.id, result: blockReason ?? "taken" });
      if (!blockReason) return { type: "global", node, isPromptPending };
    }
    return undefined;
  }

  tryElseEdge(): Transition | undefined {
    const [edge] = getOutgoingEdges(this.#context.flow, this.#node.id).else;
    return edge && this.#tryEdge(edge);
  }

  /** Returns from a global when no edge matched. */
  tryImplicitReturn(): Transition | undefined {
    return this.missing.length === 0 && hasImplicitReturn(this.#context, this.#node) ? { type: "return" } : undefined;
  }

  /** Emits the `routed` trace and returns `transition` unchanged. */
  emitRoutingTrace(transition: Transition | undefined): Transition | undefined {
    const { missing } = this;
    emitTrace(this.#context, {
      type: "routed",
      nodeId: this.#node.id,
      checks: this.#checks,
      missing,
      stayed: !transition,
    });
    return transition;
  }

  #tryEdge(edge: Edge): Transition | undefined {
    const isBlocked = this.missing.length > 0;
    const { type: kind, id: edgeId, condition } = edge;
    this.#checks.push({ kind, edgeId, ...(condition && { condition }), result: isBlocked ? "held" : "taken" });
    return isBlocked ? undefined : { type: "edge", edge };
  }
}

/** Whether a global returns when no edge matches. An explicit `$return` edge disables this for a waiting global. */
export function hasImplicitReturn({ flow, state }: StepContext, node: VoiceNode): boolean {
  if (!node.global || !state.returnPoint || isFinalMode(describeNode(node).mode)) return false;
  return !isWaitingNode(node) || !getRoutableEdges(flow, node.id).some((edge) => edge.to === RETURN);
}

/** Returns the node's required variables that have no value in this visit. */
export function getMissingVariables(node: VoiceNode, { variables, visit }: CallState): string[] {
  return getRequiredVariables(node).filter(
    (name) => !Object.hasOwn(variables, name) || visit.staleVariables.includes(name),
  );
}
