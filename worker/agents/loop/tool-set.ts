import { collectTemplates, getToolSources } from "../../graph/checks/sources.ts";
import { isJsonObject, type JsonObject } from "../../graph/json.ts";
import { getTemplatePaths } from "../../graph/template/parse.ts";
import type { Tool, ToolDefinition } from "../../graph/tool.ts";
import { AGENT_DEFAULTS } from "../document.ts";
import { createMessageTool, getEdgeTool } from "../edge-tools.ts";
import type { IndexedEdge } from "../graph-index.ts";
import { type NodeRunContext, runDurableEffect } from "../run/node-context.ts";
import { buildNodeScope } from "../run/scope.ts";
import type { ModelRequest } from "../run/services.ts";
import { getHandoffRoot } from "../run/state.ts";

/** A tool definition and the tool edge that provides it. `indexedEdge` is undefined for the reply tool. */
type ToolSetEntry = ToolDefinition & { indexedEdge: IndexedEdge | undefined };

/** An agent's tools, keyed by the tool name that is sent to the model. */
export type ToolSet = Map<string, ToolSetEntry>;

/**
 * Builds an agent's `ToolSet`. Child agents and declared tools are resolved together, so that all tool names are valid
 * and unique.
 */
export async function buildToolSet(context: NodeRunContext): Promise<ToolSet> {
  const { state, services } = context.execution;
  const indexedEdges = new Map<Tool, IndexedEdge | undefined>();
  for (const indexedEdge of context.nodeRun.indexedNode.uses) {
    const tool = getEdgeTool(state.graphIndex, indexedEdge);
    if (tool) indexedEdges.set(tool, indexedEdge);
  }
  const reply = createReplyTool(context);
  if (reply) indexedEdges.set(reply, undefined);
  if (indexedEdges.size === 0) return new Map();
  const tools = [...indexedEdges.keys()];
  const scope = buildNodeScope(state, context.nodeRun, tools.flatMap(getToolSources));
  const definitions = await runDurableEffect(context, () => services.offerTools(tools, scope));
  return new Map(
    definitions.map((definition) => {
      const indexedEdge = indexedEdges.get(definition.tool);
      const fixedArgs = indexedEdge?.to.node.type === "tool" ? indexedEdge.to.node.args : undefined;
      return [
        definition.name,
        { ...definition, parameters: omitFixedParameters(definition.parameters, fixedArgs), indexedEdge },
      ];
    }),
  );
}

export function resolveToolChoice(choice: string | undefined, toolSet: ToolSet): ModelRequest["toolChoice"] {
  if (!choice || choice === "auto") return "auto";
  if (choice === "required" || choice === "none") return choice;
  const entry =
    toolSet.get(choice) ?? [...toolSet.values()].find(({ tool, operation }) => (operation ?? tool.name) === choice);
  if (!entry) throw new Error(`toolChoice "${choice}" does not match any tool of this agent.`);
  return { name: entry.name };
}

function createReplyTool({ nodeRun }: NodeRunContext): Tool | undefined {
  const { origin, indexedNode } = getHandoffRoot(nodeRun);
  if (origin?.mode !== "async_bidir") return undefined;
  const edge = origin.parent.indexedNode.uses.find(
    (indexedEdge) => indexedEdge.to === indexedNode && indexedEdge.edge.mode === origin.mode,
  )?.edge;
  const description = edge?.replyToolDescription || "Send a message to the agent that started you, and carry on";
  return createMessageTool(edge?.replyToolName || AGENT_DEFAULTS.replyToolName, description);
}

/** Removes each parameter that the node's `args` sets, unless a template references the model's value for it. */
function omitFixedParameters(parameters: JsonObject, args: JsonObject | undefined): JsonObject {
  const { properties, required } = parameters;
  if (!args || !isJsonObject(properties)) return parameters;
  const referencedPaths = new Set(collectTemplates("args", args).flatMap(({ text }) => getTemplatePaths(text)));
  const isModelProvided = (name: string): boolean => !Object.hasOwn(args, name) || referencedPaths.has(`args.${name}`);
  return {
    ...parameters,
    properties: Object.fromEntries(Object.entries(properties).filter(([name]) => isModelProvided(name))),
    required: Array.isArray(required) ? required.filter((name) => isModelProvided(String(name))) : [],
  };
}
