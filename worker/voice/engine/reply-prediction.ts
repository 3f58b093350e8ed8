import { getEquationPaths, parseEquation } from "../../graph/equation/parse.ts";
import { getPathRoot } from "../../graph/path.ts";
import type { VoiceNode } from "../document.ts";
import { buildEdgeScope, isConditionTrue } from "./equations.ts";
import {
  type Edge,
  type Flow,
  getExtractedVariables,
  getOutgoingEdges,
  getRoutableEdges,
  isInputNode,
} from "./flow.ts";
import { getGlobalBlockReason } from "./globals.ts";
import { getPromptReferences } from "./lines.ts";
import { buildRepromptLine, emitLine } from "./node-lines.ts";
import { describeNode, getBehavior } from "./nodes/registry.ts";
import { hasImplicitReturn, Router } from "./routing.ts";
import { getReferencedNames, ignoreSourceError } from "./scope.ts";
import type { CallState } from "./state.ts";
import { createStepContext, type StepContext, type Transition } from "./step-context.ts";
import { runTransitions } from "./transitions.ts";
import type { EngineEnvironment, GeneratedLine } from "./types.ts";
import { runAssignments } from "./variables.ts";

/** Maximum number of internal nodes traversed, and of replies simulated, in one prediction. */
const MAX_LOOKAHEAD = 16;
const MAX_PREDICTED_GLOBALS = 6;
/** Prior probabilities that a turn causes a reprompt, where one is possible, and that it triggers a specific global. */
const REPROMPT_PROBABILITY = 0.3;
const GLOBAL_PROBABILITY = 0.02;

/** A possible transition on the next turn. `unknownNames` names the variables whose values depend on that turn's input. */
interface TransitionCandidate {
  context: StepContext;
  /** The predicted transition, or undefined for a reprompt. */
  transition?: Transition;
  probability: number;
  unknownNames: ReadonlySet<string>;
}

/**
 * Predicts the first reply to the next turn, in descending probability. Each line equals what `stepEngine` would emit.
 */
export function predictLines(
  flow: Flow,
  state: CallState,
  environment: EngineEnvironment,
  edgeCounts: Record<string, number> = {},
): GeneratedLine[] {
  const node = flow.nodes.get(state.node);
  if (state.phase !== "caller" || !node || !isInputNode(node) || environment.missingSetting) return [];
  const context = createStepContext(
    flow,
    { ...state, turn: state.turn + 1, previousValues: {}, enteredNodeCount: 0 },
    environment,
  );
  const candidates = ignoreSourceError(() => getInitialCandidates(context, node, edgeCounts)) ?? [];
  const predictions = new Map<string, { line: GeneratedLine; probability: number }>();
  for (let internalNodeCount = 0, replyCount = 0; replyCount < MAX_LOOKAHEAD;) {
    const candidate = candidates.sort((left, right) => right.probability - left.probability).shift();
    if (!candidate) break;
    const targetNode = candidate.transition?.type === "edge" ? flow.nodes.get(candidate.transition.edge.to) : undefined;
    if (targetNode && isSilentNode(flow, targetNode)) {
      if (internalNodeCount++ < MAX_LOOKAHEAD)
        candidates.push(...(ignoreSourceError(() => expandCandidate(candidate, targetNode, edgeCounts)) ?? []));
      continue;
    }
    replyCount++;
    const line = simulateFirstReply(candidate, node);
    if (!line) continue;
    const key = JSON.stringify([line.instructions, line.tools.map(({ name }) => name)]);
    const prediction = predictions.get(key) ?? { line, probability: 0 };
    predictions.set(key, { ...prediction, probability: prediction.probability + candidate.probability });
  }
  return [...predictions.values()].sort((left, right) => right.probability - left.probability).map(({ line }) => line);
}

function getInitialCandidates(
  context: StepContext,
  node: VoiceNode,
  edgeCounts: Record<string, number>,
): TransitionCandidate[] {
  const { flow, state } = context;
  const unknownNames = new Set(getExtractedVariables(node));
  const { collection } = getBehavior(node);
  // A value cannot cause a transition before its read-back.
  const isAwaitingReadBack = collection?.requiresReadBack(node, flow) && !state.visit.readBack;
  const { edges, isCertain } = isAwaitingReadBack
    ? { edges: [], isCertain: false }
    : getPossibleEdges(context, node, unknownNames);
  const router = new Router(context, node);
  const mayReturn = !isCertain && !isAwaitingReadBack && hasImplicitReturn(context, node);
  const canReprompt = !(isCertain || mayReturn) || router.missing.length > 0 || collection !== undefined;
  // A transition requires this one turn to supply every missing required variable.
  const transitionProbability = canReprompt ? (1 - REPROMPT_PROBABILITY) ** Math.max(1, router.missing.length) : 1;
  const globals = flow.globals
    .slice(0, MAX_PREDICTED_GLOBALS)
    .filter((global) => !getGlobalBlockReason(global, node, state, state.turn));
  return [
    ...(canReprompt ? [{ context, probability: 1 - transitionProbability, unknownNames }] : []),
    ...distributeProbability({ context, probability: transitionProbability, unknownNames }, edges, edgeCounts),
    ...(mayReturn
      ? [
          {
            context,
            transition: { type: "return" } as const,
            probability: transitionProbability / (edges.length + 1),
            unknownNames,
          },
        ]
      : []),
    ...globals.map((global): TransitionCandidate => {
      const probability = state.pendingGlobalIds.includes(global.id) ? 1 : GLOBAL_PROBABILITY;
      return {
        context,
        transition: { type: "global", node: global, isPromptPending: false },
        probability,
        unknownNames,
      };
    }),
  ];
}

/** Returns the edges that can still match, and whether one is certain to match once `require` is satisfied. */
function getPossibleEdges(
  context: StepContext,
  node: VoiceNode,
  unknownNames: ReadonlySet<string>,
): { edges: Edge[]; isCertain: boolean } {
  const edges: Edge[] = [];
  for (const edge of getRoutableEdges(context.flow, node.id)) {
    const { type, condition = "" } = edge;
    const isDetermined =
      type === "equation" &&
      !getEquationPaths(parseEquation(condition)).some((path) => unknownNames.has(getPathRoot(path)));
    if (isDetermined && !isConditionTrue(context, condition, buildEdgeScope(context))) continue;
    edges.push(edge);
    if (isDetermined || type === "else") return { edges, isCertain: true };
  }
  return { edges, isCertain: false };
}

/**
 * Distributes a probability over `edges` by traversal count. Earlier edges have a higher weight, since authors list the
 * common case first.
 */
function distributeProbability(
  from: TransitionCandidate,
  edges: Edge[],
  edgeCounts: Record<string, number>,
): TransitionCandidate[] {
  const weights = edges.map(
    ({ id }, index) => (Object.hasOwn(edgeCounts, id) ? (edgeCounts[id] ?? 0) : 0) + 1 + 1 / (index + 1),
  );
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return edges.map((edge, index) => ({
    ...from,
    transition: { type: "edge", edge },
    probability: (from.probability * (weights[index] ?? 0)) / total,
  }));
}

/** Whether `node` emits no speech and awaits no external result. */
function isSilentNode(flow: Flow, node: VoiceNode): boolean {
  const isSilent = getBehavior(node).isSilent?.(node) === true;
  return isSilent && getExtractedVariables(node).length === 0 && getOutgoingEdges(flow, node.id).prompt.length === 0;
}

function expandCandidate(
  from: TransitionCandidate,
  node: VoiceNode,
  edgeCounts: Record<string, number>,
): TransitionCandidate[] {
  const context = createStepContext(
    from.context.flow,
    { ...from.context.state, node: node.id, visit: { staleVariables: [], failedAttemptCount: 0 } },
    from.context.environment,
  );
  const unknownNames = new Set(from.unknownNames);
  runAssignments(context, node);
  for (const { variable, value } of describeNode(node).assignments ?? []) {
    if (getReferencedNames(value).some((name) => unknownNames.has(name))) unknownNames.add(variable);
    else unknownNames.delete(variable);
  }
  return distributeProbability(
    { context, probability: from.probability, unknownNames },
    getPossibleEdges(context, node, unknownNames).edges,
    edgeCounts,
  );
}

/** Runs the engine on a candidate, so the prediction cannot diverge from the actual reply. */
function simulateFirstReply(
  { context: from, transition, unknownNames }: TransitionCandidate,
  node: VoiceNode,
): GeneratedLine | undefined {
  const { flow } = from;
  const context = createStepContext(flow, from.state, from.environment);
  // A read-back is a fixed line, so only the reprompt after its rejection needs a prediction.
  if (!transition) context.state.visit = { ...context.state.visit, readBack: undefined };
  runTransitions(context, () => transition ?? void emitLine(context, buildRepromptLine(context, node)));
  const sayEffect = context.effects.find((effect) => effect.type === "say");
  if (sayEffect?.line.kind !== "generated") return undefined;
  const promptNodes = [sayEffect.line.nodeId, sayEffect.line.afterGlobal ?? ""].flatMap(
    (id) => flow.nodes.get(id) ?? [],
  );
  return getPromptReferences(flow, promptNodes).some((name) => unknownNames.has(name)) ? undefined : sayEffect.line;
}
