import type { Decision } from "../director/types.ts";
import type { VoiceNode } from "../document.ts";
import { getOutgoingEdges } from "./flow.ts";
import { buildGeneratedLine } from "./lines.ts";
import { requestDecision } from "./node-execution.ts";
import { emitLine } from "./node-lines.ts";
import { Router } from "./routing.ts";
import { ignoreSourceError } from "./scope.ts";
import type { StepContext, Transition } from "./step-context.ts";
import { endCallWithError, updateLastError } from "./termination.ts";
import type { EngineEvent, GeneratedLine } from "./types.ts";
import { mapResponse } from "./variables.ts";

/** Maximum tool rounds per turn. The next request has no tools, which forces a text reply. */
const MAX_TOOL_ROUNDS = 8;

/** Applies tool results. If the engine has already exited the line's node, the reply completes without routing. */
export function handleToolResults(
  context: StepContext,
  { line, results }: EngineEvent & { type: "tools-returned" },
): Transition | undefined {
  const { flow, state } = context;
  for (const { tool, result } of results) {
    if (result.ok) mapResponse(context, line.nodeId, tool.map ?? {}, result.value);
  }
  updateLastError(context, line.nodeId, results.find(({ result }) => !result.ok)?.result ?? { ok: true });
  state.toolRoundCount++;
  if (state.toolRoundCount > MAX_TOOL_ROUNDS) {
    return state.phase === "ended"
      ? undefined
      : endCallWithError(
          context,
          "tool-limit",
          `The model exceeded the limit of ${MAX_TOOL_ROUNDS} tool rounds in one turn without a reply`,
        );
  }
  const node = flow.nodes.get(state.node);
  // A reply that includes a global's response must complete, so it also skips routing.
  const isCurrent = state.phase === "caller" && line.nodeId === node?.id && !line.afterGlobal;
  return isCurrent ? routeAfterTools(context, node, line) : finishReply(context, line);
}

/** Tries equation and prompt edges only. Without `decision`, requests one if a prompt edge could match. */
export function routeAfterTools(
  context: StepContext,
  node: VoiceNode,
  line: GeneratedLine,
  decision?: Decision,
): Transition | undefined {
  const router = new Router(context, node);
  const equationTransition = router.tryEquationEdges();
  const canUsePromptEdge = router.missing.length === 0 && getOutgoingEdges(context.flow, node.id).prompt.length > 0;
  if (!equationTransition && !decision && canUsePromptEdge)
    return requestDecision(context, node, { about: "tools", line });
  return (
    router.emitRoutingTrace(equationTransition ?? router.tryPromptEdges(decision?.edgeId)) ?? finishReply(context, line)
  );
}

/** Emits the generated line again, with the mapped tool results rendered into its prompt. */
function finishReply(context: StepContext, line: GeneratedLine): undefined {
  const { nodes } = context.flow;
  const node = nodes.get(line.nodeId);
  const updatedLine =
    (node && ignoreSourceError(() => buildGeneratedLine(context, node, nodes.get(line.afterGlobal ?? "")))) ?? line;
  emitLine(
    context,
    context.state.toolRoundCount < MAX_TOOL_ROUNDS ? updatedLine : { ...updatedLine, tools: [] },
    line.isPrompt,
  );
}
