import type { AgentDocument, AgentNode } from "../../../worker/agents/document.ts";
import { renamePath } from "../../../worker/graph/rename.ts";
import type { Tool } from "../../../worker/graph/tool.ts";
import { applyPatch } from "../builder/state/patch.ts";
import { renameInTemplates } from "../builder/state/rename-templates.ts";

const TEMPLATE_FIELDS = new Set(["system", "message", "memory", "args", "mappings", "request", "url", "headers"]);

function renameInTemplateFields<Target extends AgentNode | Tool>(target: Target, from: string, to: string): Target {
  const fields = Object.entries(target).filter(([name]) => TEMPLATE_FIELDS.has(name));
  return { ...target, ...renameInTemplates(Object.fromEntries(fields), from, to) };
}

function renameToolChoice(node: AgentNode, from: string, to: string): AgentNode {
  return node.type === "agent" && node.toolChoice === from ? { ...node, toolChoice: to } : node;
}

/** Replaces the node id `from` with `to` in every template, case condition and `toolChoice`. */
export function renameNodeReferences(document: AgentDocument, from: string, to: string): AgentDocument {
  const isToolName = document.tools?.some(({ name }) => name === from);
  const nodes = document.nodes.map((originalNode) => {
    const node = renameInTemplateFields(originalNode, from, to);
    if (node.type !== "switch") return isToolName ? node : renameToolChoice(node, from, to);
    const cases = node.cases?.map((item) =>
      applyPatch(item, { condition: item.condition && renamePath(item.condition, from, to, "equation") }),
    );
    return applyPatch(node, { cases });
  });
  return applyPatch(document, { nodes, tools: document.tools?.map((tool) => renameInTemplateFields(tool, from, to)) });
}

export function renameToolReferences(document: AgentDocument, from: string, to: string): AgentDocument {
  const nodes = document.nodes.map((node) =>
    node.type === "tool" && node.tool === from ? { ...node, tool: to } : renameToolChoice(node, from, to),
  );
  return { ...document, nodes };
}
