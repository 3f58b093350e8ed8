import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { JsonObject } from "../../../../worker/graph/json.ts";
import type { Tool } from "../../../../worker/graph/tool.ts";
import { requestJson } from "../../api/client.ts";

export type McpTool = Extract<Tool, { type: "mcp" }>;

export interface Operation {
  name: string;
  description: string;
  parameters: JsonObject;
}

/** Lists an MCP server's tools. It runs only on `refetch`, so that editing the URL sends no requests. */
export function useDiscovery({ name, url, headers }: McpTool): UseQueryResult<Operation[]> {
  return useQuery({
    queryKey: ["mcp-tools", url, headers],
    enabled: false,
    retry: false,
    async queryFn() {
      const tool: McpTool = { type: "mcp", name, url, headers };
      return (await requestJson<{ items: Operation[] }>("POST", "/api/tools/discover", { tool })).items;
    },
  });
}
