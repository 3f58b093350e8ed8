import type { Issue } from "../issue.ts";
import { isHeaderName } from "../request.ts";
import { getStaticOrigin } from "../request-url.ts";
import type { RequestTemplate, Tool } from "../tool.ts";
import { createErrorIssue, createWarningIssue, type IssueLocation } from "./sources.ts";

export function getToolLocation(tool: Tool): IssueLocation {
  return { name: `the tool "${tool.name}"` };
}

/** Reports configuration errors that prevent any call to `tool`. Does not validate template syntax. */
export function validateTool(tool: Tool): Issue[] {
  const location = getToolLocation(tool);
  if (tool.type === "workflow") {
    return tool.workflowId
      ? []
      : [createErrorIssue(location, "unconfigured-tool", `Set workflowId for ${location.name}.`)];
  }
  const request = tool.type === "http" ? tool.request : tool;
  if (!request?.url?.trim())
    return [createErrorIssue(location, "unconfigured-tool", `Set a URL for ${location.name}.`)];
  return validateRequestTemplate(location, request);
}

export function validateRequestTemplate(
  location: IssueLocation,
  { url = "", headers, auth }: RequestTemplate,
): Issue[] {
  const names = [...Object.keys(headers ?? {}), ...(auth?.type === "header" ? [auth.name] : [])];
  const headerIssues = names
    .filter((name) => !isHeaderName(name))
    .map((name) =>
      createErrorIssue(
        location,
        "bad-header",
        `Invalid header name "${name}" in ${location.name}. Use letters, digits and -.`,
      ),
    );
  return [...validateUrl(location, url), ...headerIssues];
}

function validateUrl(location: IssueLocation, url: string): Issue[] {
  const origin = getStaticOrigin(url);
  if (origin?.hostname.endsWith(".invalid")) {
    return [
      createWarningIssue(
        location,
        "placeholder",
        `The URL of ${location.name} is a placeholder, so every request fails. Replace it with the actual URL.`,
      ),
    ];
  }
  if (origin?.protocol === "https:") return [];
  if (origin) {
    const message = `The URL of ${location.name} uses http://. A deployment allows only public https:// hosts; a local server also allows loopback hosts.`;
    return [createWarningIssue(location, "insecure-url", message)];
  }
  if (/^\s*(https?:\/\/)?[^/?#]*\{[{%]/i.test(url)) {
    const message = `The host of ${location.name} must be literal. Template values are allowed only in the URL's path and query.`;
    return [createErrorIssue(location, "templated-host", message)];
  }
  return [createErrorIssue(location, "bad-url", `The URL of ${location.name} must start with https:// and a host.`)];
}
