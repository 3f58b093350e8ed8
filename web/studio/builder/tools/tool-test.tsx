import { useMutation } from "@tanstack/react-query";
import { Send } from "lucide-react";
import { type ReactElement, useState } from "react";
import { isJsonObject, type JsonObject } from "../../../../worker/graph/json.ts";
import { renderArgs } from "../../../../worker/graph/request.ts";
import type { Tool, ToolResult } from "../../../../worker/graph/tool.ts";
import { requestJson } from "../../api/client.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Input } from "../../ui/input.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Group } from "../fields/group.tsx";
import { getSchemaProperties } from "../fields/schema-field.tsx";
import { useSuggestions } from "../fields/suggestions.tsx";
import { type PathPickerProps, ResponseTree } from "./response-tree.tsx";
import { buildSampleScope, getSamplePaths } from "./samples.ts";

interface ToolTestProps {
  tool: Tool;
  operation?: string;
  /** A node's templated arguments. If omitted, an input is shown for each of the tool's parameters. */
  args?: JsonObject;
  pathPicker?: PathPickerProps;
}

/** Sends a real request to the tool, substituting sample values for variables. */
export function ToolTest({ tool, operation, args, pathPicker }: ToolTestProps): ReactElement {
  const getSuggestions = useSuggestions();
  const [samples, setSamples] = useState(
    () => new Map(getSuggestions().map(({ path, sample = "" }) => [path, sample])),
  );
  const parameters = getSchemaProperties(tool.type === "mcp" ? undefined : tool.parameters);
  const templates = tool.type === "http" ? tool.request : tool.type === "mcp" && [tool.url, tool.headers];
  const paths = [
    ...(args ? [] : Object.keys(parameters).map((name) => `args.${name}`)),
    ...getSamplePaths([templates, args]).filter((path) => !/^args\b/.test(path)),
  ];

  function getPathType(path: string): string | undefined {
    if (path.startsWith("args.")) return String(parameters[path.slice("args.".length)]?.schema.type);
    return getSuggestions().find((suggestion) => suggestion.path === path)?.type;
  }

  const testMutation = useMutation({
    meta: { quiet: true },
    async mutationFn(): Promise<ToolResult> {
      const { args: sampleArgs, ...scope } = buildSampleScope(samples, getPathType);
      const rendered = args
        ? renderArgs(args, scope)
        : { ok: true as const, args: isJsonObject(sampleArgs) ? sampleArgs : {} };
      return rendered.ok
        ? requestJson("POST", "/api/tools/test", { tool, operation, args: rendered.args, scope })
        : rendered;
    },
  });
  const result = testMutation.data;
  const failure = testMutation.error ?? (result?.ok === false ? result : undefined);

  return (
    <Group
      label="Test"
      hint={result?.ok && pathPicker ? "Click a field to store it in a variable." : "This sends a real request."}
    >
      {paths.map((path) => (
        <div key={path} className="grid grid-cols-[2fr_3fr] items-center gap-1.5">
          <code className="truncate text-xs">{path}</code>
          <Input
            aria-label={`Sample value of ${path}`}
            placeholder="Sample value"
            value={samples.get(path) ?? ""}
            onChange={(event) => setSamples(new Map(samples).set(path, event.target.value))}
          />
        </div>
      ))}
      <div className="flex items-center gap-2">
        <Button icon={Send} busy={testMutation.isPending} onClick={() => testMutation.mutate()}>
          Send test request
        </Button>
        {result?.status && <Badge tone={result.ok ? "success" : "danger"}>Status {result.status}</Badge>}
      </div>
      {failure && <Notice tone="danger">{failure.message}</Notice>}
      {result?.ok && <ResponseTree value={result.value} pathPicker={pathPicker} />}
    </Group>
  );
}
