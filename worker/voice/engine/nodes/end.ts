import type { NodeOf } from "../../document.ts";
import type { NodeBehavior, NodeDefinition } from "./types.ts";

export const endDefinition: NodeDefinition<NodeOf<"end">> = {
  describe: ({ extract, prompt, message }) => ({
    mode: "terminal",
    extracted: extract,
    noModelAdvice: prompt && !message ? "set its message" : undefined,
  }),
};

export const endBehavior: NodeBehavior<NodeOf<"end">> = {
  getMessage: (node) => node.message,
  execute(node, runtime) {
    runtime.emitEntryLine();
    return runtime.endCall(node.outcome || "completed");
  },
};
