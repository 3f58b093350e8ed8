import type { NodeOf } from "../../document.ts";
import { validateToolNames } from "./request.ts";
import type { NodeBehavior, NodeDefinition } from "./types.ts";

export const conversationDefinition: NodeDefinition<NodeOf<"conversation">> = {
  describe: ({ wait, extract, require, tools, firstMessage }) => ({
    mode: wait === false ? "automatic" : "waiting",
    extracted: extract,
    required: require,
    tools,
    noModelAdvice: !firstMessage
      ? "set its first message"
      : tools?.length
        ? "use its tools in request nodes"
        : undefined,
  }),
  validate: (node, location, tools) => validateToolNames(node.tools ?? [], location, tools),
};

export const conversationBehavior: NodeBehavior<NodeOf<"conversation">> = {
  acceptsInput: true,
  getMessage: (node) => node.firstMessage,
  getModelTools: (node) => node.tools,
  execute(_node, runtime) {
    runtime.emitEntryLine();
    return runtime.exit();
  },
};
