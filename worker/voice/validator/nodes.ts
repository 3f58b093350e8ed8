import { createWarningIssue, type IssueLocation } from "../../graph/checks/sources.ts";
import type { Issue } from "../../graph/issue.ts";
import type { VoiceNode } from "../document.ts";
import { getDefinition } from "../engine/nodes/registry.ts";
import { type DocumentIndex, getNodeLocation } from "./document-index.ts";

/** Checks that each node has the fields that its type requires. */
export function validateNodes({ document, tools }: DocumentIndex): Issue[] {
  return document.nodes.flatMap((node) => {
    const location = getNodeLocation(node);
    return [...(getDefinition(node).validate?.(node, location, tools) ?? []), ...validateGlobal(node, location)];
  });
}

function validateGlobal({ global }: VoiceNode, location: IssueLocation): Issue[] {
  if (!global || global.digits || global.type === "equation") return [];
  const triggers = global.type === "keywords" ? global.keywords : [global.condition, ...(global.examples ?? [])];
  if (triggers?.some((trigger) => trigger?.trim())) return [];
  const missingTrigger = global.type === "keywords" ? "keywords" : "a condition";
  return [
    createWarningIssue(
      location,
      "no-condition",
      `The global node ${location.name} has no trigger. Add ${missingTrigger}.`,
    ),
  ];
}
