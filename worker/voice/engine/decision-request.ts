import { renderText } from "../../graph/template/render.ts";
import type { DecisionRequest, Intent } from "../director/types.ts";
import { type Flow, getExtractedVariables, getOutgoingEdges } from "./flow.ts";
import { getGlobalBlockReason, getPromptGlobals } from "./globals.ts";
import { getLocale, getScope, ignoreSourceError } from "./scope.ts";
import { isSensitive } from "./sensitive-variables.ts";
import type { CallState } from "./state.ts";
import { createStepContext, type StepContext } from "./step-context.ts";
import type { EngineEnvironment } from "./types.ts";
import { buildVariableSpec } from "./variable-spec.ts";

/** Builds the Director's request for the next user turn. Omits blocked globals. */
export function buildTurnDecisionRequest(
  flow: Flow,
  state: CallState,
  environment: EngineEnvironment,
): DecisionRequest {
  const context = createStepContext(flow, state, environment);
  const node = flow.nodes.get(state.node);
  const globals = getPromptGlobals(flow).flatMap((candidate) => {
    const { id, label, global } = candidate;
    if (!node || getGlobalBlockReason(candidate, node, state, state.turn + 1)) return [];
    return [buildIntent(context, { ...global, id, label })];
  });
  const { readBack } = state.visit;
  return {
    ...buildNodeDecisionRequest(context, { variables: true, edges: true }),
    scope: "turn",
    globals,
    ...(readBack && { readBack: readBack.value }),
  };
}

/** Builds a conversation-scoped decision request for the current node. */
export function buildNodeDecisionRequest(
  context: StepContext,
  include: { variables?: boolean; edges?: boolean },
): DecisionRequest {
  const { flow, state } = context;
  const node = flow.nodes.get(state.node);
  const names = node && include.variables ? getExtractedVariables(node) : [];
  return {
    scope: "conversation",
    nodeId: state.node,
    locale: getLocale(context),
    deadlineMs: flow.settings.director?.timeoutMs,
    variables: names
      .flatMap((name) => flow.variables.get(name) ?? [])
      .map((variable) => buildVariableSpec(context, variable)),
    edges: include.edges ? getOutgoingEdges(flow, state.node).prompt.map((edge) => buildIntent(context, edge)) : [],
    globals: [],
  };
}

function buildIntent(context: StepContext, source: Partial<Intent> & { id: string; label?: string }): Intent {
  const { id, label, examples = [], digits } = source;
  const template = source.condition || label || "";
  const condition = ignoreSourceError(() => renderText(template, getScope(context))) ?? template;
  return { id, condition, examples, ...(digits && { digits }) };
}

/** Whether the current node extracts a sensitive variable from the next user turn. */
export function expectsSensitiveInput(flow: Flow, state: CallState): boolean {
  const node = flow.nodes.get(state.node);
  return node !== undefined && getExtractedVariables(node).some((name) => isSensitive(flow, name));
}
