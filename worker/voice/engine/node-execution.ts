import type { Json, JsonObject } from "../../graph/json.ts";
import { renderArgs } from "../../graph/request.ts";
import { renderText } from "../../graph/template/render.ts";
import type { Tool } from "../../graph/tool.ts";
import type { Value } from "../../graph/value.ts";
import type { Decision } from "../director/types.ts";
import type { VoiceNode } from "../document.ts";
import { buildNodeDecisionRequest } from "./decision-request.ts";
import { getExtractedVariables, getOutgoingEdges, getRequiredVariables, isWaitingNode } from "./flow.ts";
import { buildFixedLine } from "./lines.ts";
import { buildEntryLine, emitLine } from "./node-lines.ts";
import { getBehavior } from "./nodes/registry.ts";
import { hasImplicitReturn, Router } from "./routing.ts";
import { getScope } from "./scope.ts";
import { getOwnProperty, type PendingDecision } from "./state.ts";
import { createFailureTransition, type StepContext, type Transition } from "./step-context.ts";
import { endCall } from "./termination.ts";
import { coerceVariableValue } from "./variable-spec.ts";
import { runAssignments, storeExtractedValues } from "./variables.ts";

/** Runs the entry behavior of `node`. */
export function enterNode(context: StepContext, node: VoiceNode): Transition | undefined {
  if (isWaitingNode(node)) {
    const returnsImmediately = isImmediateReturnGlobal(context, node);
    emitLine(context, buildEntryLine(context, node), !returnsImmediately);
    return returnsImmediately ? { type: "return" } : undefined;
  }
  return getExtractedVariables(node).length > 0
    ? requestDecision(context, node, { about: "variables" })
    : executeNode(context, node);
}

/** Whether `node` is a global that needs no user input. A collector always needs input. */
function isImmediateReturnGlobal(context: StepContext, node: VoiceNode): boolean {
  const isMessageOnly =
    !getBehavior(node).collection &&
    !context.flow.outgoingEdges.has(node.id) &&
    getRequiredVariables(node).length === 0;
  return isMessageOnly && hasImplicitReturn(context, node);
}

export function requestDecision(context: StepContext, node: VoiceNode, pendingDecision: PendingDecision): undefined {
  const variables = pendingDecision.about === "variables";
  const edges = !variables || getBehavior(node).routesOnExtraction;
  Object.assign(context.state, { phase: "decide", pendingDecision });
  context.effects.push({ type: "decide", decisionRequest: buildNodeDecisionRequest(context, { variables, edges }) });
}

/** Executes an internal node after variable extraction. `decision` is the result of that extraction. */
export function executeNode(context: StepContext, node: VoiceNode, decision?: Decision): Transition | undefined {
  const behavior = getBehavior(node);
  return behavior.execute ? behavior.execute(node, new NodeRuntime(context, node), decision) : exitNode(context, node);
}

/** Routes from an internal node. Without `decision`, requests one only if no equation edge matches. */
export function exitNode(context: StepContext, node: VoiceNode, decision?: Decision): Transition | undefined {
  const router = new Router(context, node);
  const equationTransition = router.tryEquationEdges();
  const hasPromptEdges = getOutgoingEdges(context.flow, node.id).prompt.length > 0;
  if (!equationTransition && !decision && hasPromptEdges) return requestDecision(context, node, { about: "edges" });
  const transition =
    equationTransition ?? router.tryPromptEdges(decision?.edgeId) ?? router.tryElseEdge() ?? router.tryImplicitReturn();
  const { defaultOutcome } = getBehavior(node);
  if (defaultOutcome && !transition) return endCall(context, defaultOutcome);
  // A node with `wait: false` still waits for missing required variables.
  if (transition || router.missing.length > 0) return router.emitRoutingTrace(transition);
  return router.emitRoutingTrace(
    createFailureTransition("no-edge", `No edge of node "${node.id}" matches. Add an else edge.`),
  );
}

interface RequestOptions {
  tool: Tool;
  operation?: string;
  /** The request arguments, as unrendered templates. */
  args?: JsonObject;
  filler?: string;
  wait: boolean;
}

/** The engine operations available to a `NodeBehavior`, bound to one node in one step. */
export class NodeRuntime {
  readonly context: StepContext;
  readonly #node: VoiceNode;

  constructor(context: StepContext, node: VoiceNode) {
    this.context = context;
    this.#node = node;
  }

  renderText(source = ""): string {
    return renderText(source, getScope(this.context)).trim();
  }

  emitEntryLine(): void {
    emitLine(this.context, buildEntryLine(this.context, this.#node));
  }

  /** Returns `values[name]` converted to the variable's type, or undefined if it is missing or invalid. */
  getExtractedValue(values: JsonObject, name: string): Value {
    return coerceVariableValue(this.context, name, getOwnProperty(values, name));
  }

  storeValue(name: string, value: Json): void {
    storeExtractedValues(this.context, [name], { [name]: value });
  }

  runAssignments(): void {
    runAssignments(this.context, this.#node);
  }

  /** Emits a `request` effect, and exits the node unless `wait` is true. Fails if `args` cannot be rendered. */
  sendRequest({ tool, operation, args, filler: fillerSource, wait }: RequestOptions): Transition | undefined {
    const { context } = this;
    const nodeId = this.#node.id;
    const scope = getScope(context);
    const rendered = renderArgs(args, scope);
    if (!rendered.ok) return { type: "failure", failure: rendered };
    const filler = wait && buildFixedLine(context, nodeId, fillerSource, true);
    const idempotencyKey = `${context.environment.call.id}-${++context.state.requestCount}`;
    const invocation = { tool, ...(operation && { operation }), args: rendered.args, scope, idempotencyKey };
    context.effects.push({ type: "request", nodeId, invocation, wait, ...(filler && { filler }) });
    if (!wait) return this.exit();
    context.state.phase = "request";
    return undefined;
  }

  exit(decision?: Decision): Transition | undefined {
    return exitNode(this.context, this.#node, decision);
  }

  endCall(outcome: string): undefined {
    return endCall(this.context, outcome);
  }
}
