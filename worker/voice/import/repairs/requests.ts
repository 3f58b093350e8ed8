import { isHeaderName } from "../../../graph/request.ts";
import { getStaticOrigin } from "../../../graph/request-url.ts";
import type { RequestTemplate } from "../../../graph/tool.ts";
import { toText } from "../../../graph/value.ts";
import { describeNode } from "../../engine/nodes/registry.ts";
import { UNSET_ORIGIN } from "../node-builders.ts";
import type { WorkflowBuilder } from "../workflow-builder.ts";
import { CredentialExtractor } from "./credentials.ts";

/** Sets a literal host on every request and extracts its credentials. Returns the extracted values. */
export function repairRequests(builder: WorkflowBuilder): Set<string> {
  const extractor = new CredentialExtractor(builder);
  const firstNodeIdByTool = new Map<string, string>();
  for (const node of [...builder.nodes.values()].reverse()) {
    for (const name of describeNode(node).tools ?? []) firstNodeIdByTool.set(name, node.id);
  }
  function repairRequest(request: RequestTemplate | undefined, nodeId: string | undefined, owner: string): void {
    if (!request) return;
    request.url = repairUrl(builder, request.url ?? "", nodeId, owner);
    for (const name of Object.keys(request.headers ?? {}).filter((header) => !isHeaderName(header))) {
      delete request.headers?.[name];
      builder.addWarning(nodeId, "left-out", `A header of ${owner} has an invalid name and was not imported.`);
    }
    extractor.extractCredentials(request, nodeId);
  }
  for (const tool of builder.tools) {
    if (tool.type !== "workflow")
      repairRequest(
        tool.type === "http" ? tool.request : tool,
        firstNodeIdByTool.get(tool.name),
        `the tool "${tool.name}"`,
      );
  }
  for (const node of builder.nodes.values())
    if (node.type === "request") repairRequest(node.request, node.id, "this request");
  return extractor.credentials;
}

function repairUrl(builder: WorkflowBuilder, url: string, nodeId: string | undefined, owner: string): string {
  if (getStaticOrigin(url)) return url;
  const [, start = "", rest = ""] = /^((?:https?:\/\/)?[^/?#]*)(.*)$/is.exec(url) ?? [];
  const resolvedOrigin = start.replace(
    /\{\{([^{}]+)\}\}/g,
    (match, name) => toText(builder.variables.get(name)?.default) || match,
  );
  const candidate = (/^[\w-]+(\.[\w-]+)+$/.test(resolvedOrigin) ? `https://${resolvedOrigin}` : resolvedOrigin) + rest;
  const origin = getStaticOrigin(candidate);
  if (origin) {
    builder.addWarning(
      nodeId,
      "changed",
      `A URL host must be literal, so the host of ${owner} was set to ${origin.host}.`,
    );
    return candidate;
  }
  builder.addWarning(
    nodeId,
    "placeholder",
    `The URL of ${owner} has no literal host. The request fails until you set one.`,
  );
  return UNSET_ORIGIN + (rest || "/");
}
