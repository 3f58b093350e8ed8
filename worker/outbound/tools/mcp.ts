import {
  Client,
  type FetchLike,
  ProtocolError,
  SdkHttpError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import type { Json, JsonObject } from "../../graph/json.ts";
import { RequestBuildError } from "../../graph/request-build-error.ts";
import type { ToolResult } from "../../graph/tool.ts";
import { raceWithAbort } from "../../primitives/abortable.ts";
import { parseResponseBody, type ToolConnection } from "./remote-call.ts";

export type McpOperation = { name: string; description: string; parameters: JsonObject };

type SessionCallback = (client: Client, options: { signal: AbortSignal; timeout: number }) => Promise<ToolResult>;

const TERMINATE_TIMEOUT_MS = 1_000;

/** Calls the MCP tool `name`. Sends only `args`, because a strict server rejects unknown fields. */
export function callMcpTool(connection: ToolConnection, name: string, args: JsonObject): Promise<ToolResult> {
  return runInSession(connection, async (client, options) => {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: args }, options);
    const text = content
      .map((block) => {
        if (block.type === "resource" && "text" in block.resource) return block.resource.text;
        if (block.type === "resource_link") return block.uri;
        return block.type === "text" ? block.text : `[${block.type}]`;
      })
      .join("\n");
    if (isError) return { ok: false, reason: "tool", message: text || `${name} failed.` };
    return { ok: true, value: (structuredContent as Json | undefined) ?? parseResponseBody(text) };
  });
}

/** Lists an MCP server's tools. On success, `value` is an array of `McpOperation`. */
export function listMcpTools(connection: ToolConnection): Promise<ToolResult> {
  return runInSession(connection, async (client, options) => {
    const { tools } = await client.listTools(undefined, options);
    const value: McpOperation[] = tools.map(({ name, description = "", inputSchema }) => ({
      name,
      description,
      parameters: inputSchema as JsonObject,
    }));
    return { ok: true, value };
  });
}

/** Opens a new session per invocation, so that server-side state cannot leak between callers. */
async function runInSession(
  connection: ToolConnection,
  callback: SessionCallback,
  canRenewSession = true,
): Promise<ToolResult> {
  const client = new Client({ name: "callsheet", version: "1" });
  const transport = new StreamableHTTPClientTransport(new URL(connection.request.url), {
    fetch: createMcpFetch(connection),
  });
  const options = { signal: connection.signal, timeout: connection.timeoutMs };
  // The client passes a mid-stream error to `onerror` but leaves the request pending, so abort it explicitly.
  const streamErrorController = new AbortController();
  client.onerror = (error) => {
    const cause = error.cause ?? error;
    if (cause instanceof RequestBuildError && cause.reason === "too-large") streamErrorController.abort(cause);
  };
  try {
    await client.connect(transport, options);
    return await raceWithAbort(callback(client, options), streamErrorController.signal);
  } catch (error) {
    if (error instanceof SdkHttpError) {
      // Status 404 means that the session expired and the call did not run, so one retry is safe.
      if (error.status === 404 && transport.sessionId && canRenewSession)
        return runInSession(connection, callback, false);
      return {
        ok: false,
        reason: "status",
        status: error.status,
        message: `The server responded with status ${error.status}. ${error.message}`,
      };
    }
    if (error instanceof ProtocolError) return { ok: false, reason: "tool", message: error.message };
    throw error;
  } finally {
    void raceWithAbort(transport.terminateSession(), AbortSignal.timeout(TERMINATE_TIMEOUT_MS))
      .finally(() => client.close())
      .catch(() => {});
  }
}

function createMcpFetch({ request, sendRequest }: ToolConnection): FetchLike {
  return async (url, init) => {
    const method = init?.method ?? "GET";
    const headers = { ...request.headers, ...Object.fromEntries(new Headers(init?.headers)) };
    // The server notification stream is optional, and a single-request session does not need it.
    if (method === "GET" && !headers["last-event-id"]) return new Response(null, { status: 405 });
    if (new URL(url).origin !== new URL(request.url).origin)
      throw new RequestBuildError(
        "blocked",
        "The MCP server specified a URL whose origin differs from the tool's url.",
      );
    return sendRequest({
      method,
      url: String(url),
      headers,
      body: typeof init?.body === "string" ? init.body : undefined,
    });
  };
}
