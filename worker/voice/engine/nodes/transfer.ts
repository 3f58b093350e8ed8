import { createErrorIssue } from "../../../graph/checks/sources.ts";
import type { NodeOf } from "../../document.ts";
import { createFailureTransition } from "../step-context.ts";
import type { NodeBehavior, NodeDefinition } from "./types.ts";

export const transferDefinition: NodeDefinition<NodeOf<"transfer">> = {
  describe: ({ extract, prompt, message }) => ({
    mode: "handoff",
    canFail: true,
    extracted: extract,
    noModelAdvice: prompt && !message ? "set its message" : undefined,
  }),
  validate: ({ to }, location) =>
    to?.trim()
      ? []
      : [createErrorIssue(location, "unconfigured-transfer", `Set the destination number of ${location.name}.`)],
};

export const transferBehavior: NodeBehavior<NodeOf<"transfer">> = {
  defaultOutcome: "transferred",
  getMessage: (node) => node.message,
  execute(node, runtime) {
    const { state, effects } = runtime.context;
    const to = runtime.renderText(node.to);
    if (!to) return createFailureTransition("missing-value", `Transfer node "${node.id}" has no number: "to" is empty`);
    const briefing = runtime.renderText(node.briefing);
    runtime.emitEntryLine();
    state.phase = "transfer";
    effects.push({ type: "transfer", nodeId: node.id, to, mode: node.mode ?? "cold", ...(briefing && { briefing }) });
    return undefined;
  },
};
