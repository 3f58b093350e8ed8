import type { NodeOf } from "../../document.ts";
import type { NodeBehavior, NodeDefinition } from "./types.ts";

export const conditionDefinition: NodeDefinition<NodeOf<"condition">> = {
  describe: ({ extract }) => ({ mode: "automatic", extracted: extract }),
};

export const conditionBehavior: NodeBehavior<NodeOf<"condition">> = {
  routesOnExtraction: true,
  isSilent: () => true,
  execute: (_node, runtime, decision) => runtime.exit(decision),
};
