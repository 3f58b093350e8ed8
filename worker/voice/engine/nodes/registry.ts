import type { NodeOf, VoiceNode } from "../../document.ts";
import { collectorBehavior, collectorDefinition } from "./collector.ts";
import { conditionBehavior, conditionDefinition } from "./condition.ts";
import { conversationBehavior, conversationDefinition } from "./conversation.ts";
import { endBehavior, endDefinition } from "./end.ts";
import { requestBehavior, requestDefinition } from "./request.ts";
import { setBehavior, setDefinition } from "./set.ts";
import { transferBehavior, transferDefinition } from "./transfer.ts";
import type { NodeBehavior, NodeDefinition, NodeTraits } from "./types.ts";

// Each type in `nodeSchema` needs an entry in both tables, or this file does not compile. The tables are separate so
// that the bundler omits `BEHAVIORS` from the studio.

const DEFINITIONS: { [Type in VoiceNode["type"]]: NodeDefinition<NodeOf<Type>> } = {
  conversation: conversationDefinition,
  collector: collectorDefinition,
  condition: conditionDefinition,
  set: setDefinition,
  request: requestDefinition,
  transfer: transferDefinition,
  end: endDefinition,
};

const BEHAVIORS: { [Type in VoiceNode["type"]]: NodeBehavior<NodeOf<Type>> } = {
  conversation: conversationBehavior,
  collector: collectorBehavior,
  condition: conditionBehavior,
  set: setBehavior,
  request: requestBehavior,
  transfer: transferBehavior,
  end: endBehavior,
};

export function getDefinition(node: VoiceNode): NodeDefinition {
  return DEFINITIONS[node.type];
}

export function getBehavior(node: VoiceNode): NodeBehavior {
  return BEHAVIORS[node.type];
}

export function describeNode(node: VoiceNode): NodeTraits {
  return getDefinition(node).describe(node);
}

/** Whether `mode` is `handoff` or `terminal`. No agent speech follows such a node unless it fails. */
export function isFinalMode(mode: NodeTraits["mode"]): boolean {
  return mode === "handoff" || mode === "terminal";
}
