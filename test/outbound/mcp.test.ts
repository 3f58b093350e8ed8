import { afterAll, expect, test } from "vitest";
import { buildToolDefinitions } from "../../worker/outbound/tools.ts";
import { startMcpServer } from "./mcp-server.ts";

const server = await startMcpServer();
afterAll(server.close);

const env: any = { CALLSHEET_LOCAL: "1" };
const shopTool = { type: "mcp", name: "shop", url: server.url, allow: ["orders.find"] } as any;

test("lists an MCP server's allowed tools after the declared tools, with unique valid names", async () => {
  const definitions = await buildToolDefinitions(env, [shopTool, { type: "workflow", name: "orders_find" }], {});
  expect(definitions).toMatchObject([
    { name: "orders_find" },
    { name: "orders_find_2", operation: "orders.find", parameters: { required: ["id"] } },
  ]);
});

test("throws when listing an MCP server's tools fails, unless an error callback is passed", async () => {
  const tools = [{ ...shopTool, name: "broken", url: "" }, shopTool];
  await expect(buildToolDefinitions(env, tools, {})).rejects.toThrow(/"broken" could not be listed/);
  const errorMessages: string[] = [];
  expect([
    (await buildToolDefinitions(env, tools, {}, (message) => errorMessages.push(message))).length,
    errorMessages.length,
  ]).toEqual([1, 1]);
});
