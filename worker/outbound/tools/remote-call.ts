import type { Env } from "../../env.ts";
import { getReferencedSecrets } from "../../graph/checks/sources.ts";
import { isWithinDepth, type Json, type JsonObject } from "../../graph/json.ts";
import { renderRequest } from "../../graph/request.ts";
import { RequestBuildError, toToolFailure } from "../../graph/request-build-error.ts";
import { getStaticOrigin } from "../../graph/request-url.ts";
import { SourceError } from "../../graph/source-error.ts";
import type { RequestTemplate, Tool, ToolFailure, ToolResult } from "../../graph/tool.ts";
import { raceWithAbort } from "../../primitives/abortable.ts";
import { getErrorMessage } from "../../primitives/errors.ts";
import { fetchWithGuard, type OutboundRequest } from "../guarded-fetch.ts";
import { redactSecrets } from "../secrets/redaction.ts";
import { decryptSecrets } from "../secrets/vault.ts";

/** Maximum JSON nesting depth. Exceeds any realistic response, and prevents stack overflow in recursive consumers. */
const MAX_DEPTH = 100;

export type RemoteTool = Extract<Tool, { type: "http" | "mcp" }>;

/** The rendered request and transport that a protocol handler uses to call a tool's server. */
export interface ToolConnection {
  request: OutboundRequest;
  sendRequest(request: OutboundRequest): Promise<Response>;
  signal: AbortSignal;
  timeoutMs: number;
}

const DEFAULT_TIMEOUT_MS = { http: 10_000, mcp: 30_000 };
const MAX_MESSAGE_LENGTH = 1_000;

/** Shared by HTTP and MCP tools: injects secrets, runs `runProtocol` under one timeout, and redacts the result. */
export async function runRemoteCall(
  env: Env,
  tool: RemoteTool,
  scope: JsonObject,
  abortSignal: AbortSignal | undefined,
  runProtocol: (connection: ToolConnection) => Promise<ToolResult>,
): Promise<ToolResult> {
  const template: RequestTemplate = tool.type === "http" ? (tool.request ?? {}) : tool;
  const timeoutMs = template.timeoutMs ?? DEFAULT_TIMEOUT_MS[tool.type];
  const timeoutController = new AbortController();
  const timer = setTimeout(
    () => timeoutController.abort(new RequestBuildError("timeout", `The request timed out after ${timeoutMs} ms.`)),
    timeoutMs,
  );
  const signal = abortSignal ? AbortSignal.any([abortSignal, timeoutController.signal]) : timeoutController.signal;
  const host = getStaticOrigin(template.url ?? "")?.hostname ?? "";
  let secrets: Promise<Record<string, string>> = Promise.resolve({});

  async function executeCall(): Promise<ToolResult> {
    const requiredSecrets = getReferencedSecrets(tool);
    const hasSecrets = requiredSecrets.length > 0;
    // A server may echo a secret from an earlier request, so load the secrets of `host` even if this one has none.
    secrets = raceWithAbort(decryptSecrets(env, host, requiredSecrets), signal);
    secrets.catch(() => {});
    const values = hasSecrets ? await secrets : {};
    const rendered = renderRequest(
      template,
      { ...scope, secrets: values },
      "parameters" in tool ? tool.parameters : undefined,
    );
    if (!rendered.ok) return rendered;
    signal.throwIfAborted();
    const sendRequest: ToolConnection["sendRequest"] = (request) =>
      fetchWithGuard(env, request, { signal, hasSecrets });
    return runProtocol({ request: rendered.request, sendRequest, signal, timeoutMs });
  }

  const unredactedResult = await raceWithAbort(executeCall(), signal).catch((error) =>
    convertErrorToFailure(error, host, abortSignal),
  );
  const result = redactSecrets(unredactedResult, Object.values(await secrets.catch(() => ({}))));
  clearTimeout(timer);
  // Truncate after redaction, because a truncated secret would not match its redaction pattern.
  return result.ok ? result : { ...result, message: result.message.slice(0, MAX_MESSAGE_LENGTH) };
}

function convertErrorToFailure(error: unknown, host: string, abortSignal: AbortSignal | undefined): ToolFailure {
  if (abortSignal?.aborted) return createAbortFailure(abortSignal);
  if (error instanceof RequestBuildError || error instanceof SourceError) return toToolFailure(error);
  const cause = getErrorMessage(error);
  return { ok: false, reason: "network", message: `The request to ${host} failed: ${cause}` };
}

export function createAbortFailure(signal: AbortSignal): ToolFailure {
  const isTimeout = signal.reason?.name === "TimeoutError";
  return {
    ok: false,
    reason: isTimeout ? "timeout" : "stopped",
    message: "The tool call was aborted before it returned a result.",
  };
}

/** Parses `text` as JSON, or returns it unchanged. An unsafe integer, such as a long id, becomes a string. */
export function parseResponseBody(text: string): Json {
  try {
    const value: Json = /\d{16}/.test(text) ? JSON.parse(text, preserveUnsafeIntegers) : JSON.parse(text);
    return isWithinDepth(value, MAX_DEPTH) ? value : text;
  } catch {
    return text;
  }
}

function preserveUnsafeIntegers(_key: string, value: Json, { source = "" }: { source?: string } = {}): Json {
  return typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? source : value;
}
