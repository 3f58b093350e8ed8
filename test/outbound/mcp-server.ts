import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { McpServer, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { z } from "zod";

/**
 * Starts an MCP server on the official SDK. It deletes the session of the next `state.pendingSessionDropCount` tool
 * calls.
 */
export async function startMcpServer() {
  const sessions = new Map<string, WebStandardStreamableHTTPServerTransport>();
  const state = { calls: [] as any[], authorization: undefined as string | undefined, pendingSessionDropCount: 0 };
  const createTextResult = (resultText: string) => ({ content: [{ type: "text" as const, text: resultText }] });

  async function createSession() {
    const mcp = new McpServer({ name: "shop", version: "1" });
    mcp.registerTool(
      "orders.find",
      { description: "Find one", inputSchema: z.strictObject({ id: z.string() }) },
      ({ id }) => {
        state.calls.push(id);
        return createTextResult(JSON.stringify({ id, seen: state.authorization }));
      },
    );
    mcp.registerTool("refuse", {}, () => ({ ...createTextResult("Out of stock"), isError: true }));
    mcp.registerTool("hang", {}, () => new Promise<never>(() => {}));
    mcp.registerTool("flood", {}, () => createTextResult("x".repeat(1_100_000)));
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => void sessions.set(id, transport),
    });
    await mcp.connect(transport);
    return transport;
  }

  const server = createServer(async (request, response) => {
    const body = await text(request);
    const id = request.headers["mcp-session-id"] as string | undefined;
    state.authorization = request.headers.authorization;
    if (body.includes("tools/call") && state.pendingSessionDropCount > 0) {
      state.pendingSessionDropCount--;
      sessions.delete(id!);
    }
    const transport = id ? sessions.get(id) : await createSession();
    if (!transport) return void response.writeHead(404).end();
    const mcpResponse = await transport.handleRequest(
      new Request(url, { method: request.method, headers: request.headers as any, body: body || undefined }),
    );
    response.writeHead(mcpResponse.status, Object.fromEntries(mcpResponse.headers));
    for await (const chunk of mcpResponse.body ?? []) response.write(chunk);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
  return { url, state, close: () => void server.close().closeAllConnections() };
}
