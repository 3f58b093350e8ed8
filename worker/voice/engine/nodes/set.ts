import type { NodeOf } from "../../document.ts";
import type { NodeBehavior, NodeDefinition } from "./types.ts";

export const setDefinition: NodeDefinition<NodeOf<"set">> = {
  describe: ({ extract, assign }) => ({ mode: "automatic", extracted: extract, assignments: assign }),
};

export const setBehavior: NodeBehavior<NodeOf<"set">> = {
  isSilent: () => true,
  execute(_node, runtime) {
    runtime.runAssignments();
    return runtime.exit();
  },
};
