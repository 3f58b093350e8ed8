import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { Option } from "commander";
import type { ErrorBody } from "../worker/api/schemas/error.ts";
import type { Issue } from "../worker/graph/issue.ts";
import { DEFAULT_DATA_DIRECTORY, DEFAULT_PORT, readVariables } from "./local/settings.ts";

const REQUEST_TIMEOUT_MS = 120_000;
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])$/;

export interface Server {
  origin: string;
  token: string;
}

/** An error response from the API. */
export class ApiResponseError extends Error {
  readonly status: number;
  readonly issues: Issue[];

  constructor(status: number, message: string, issues: Issue[] = []) {
    super(message);
    this.status = status;
    this.issues = issues;
  }
}

export function createServerOption(): Option {
  return new Option("--server <url>", "the deployment's address (default: CALLSHEET_URL, or the local server)");
}

/** Resolves the server's origin and token. The local server's stored token is used only for loopback hosts. */
export function resolveServer(serverUrl?: string, environment = process.env, directory = process.cwd()): Server {
  const variables = readVariables(environment, directory);
  const address = serverUrl || variables.CALLSHEET_URL || `http://127.0.0.1:${variables.PORT?.trim() || DEFAULT_PORT}`;
  const url = URL.parse(address.trim());
  const isLocal = LOOPBACK.test(url?.hostname ?? "");
  if (!url || !(url.protocol === "https:" || (url.protocol === "http:" && isLocal))) {
    throw new Error(`The server URL must start with https://, as in https://calls.example.com; received ${address}.`);
  }
  const tokenPath = resolve(directory, variables.CALLSHEET_DATA || DEFAULT_DATA_DIRECTORY, "token");
  const token = variables.CALLSHEET_TOKEN || (isLocal && existsSync(tokenPath) ? readFileSync(tokenPath, "utf8") : "");
  if (!token.trim()) throw new Error(`Set CALLSHEET_TOKEN to a token or an API key for ${url.origin}.`);
  return { origin: url.origin, token: token.trim() };
}

/** Sends an API request. `path` excludes the `/api` prefix. Throws `ApiResponseError` for an error response. */
export async function requestApi<ResponseBody>(
  server: Server,
  method: string,
  path: string,
  body?: unknown,
): Promise<ResponseBody> {
  const { origin, token } = server;
  const response = await fetch(`${origin}/api${path}`, {
    method,
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
  }).catch(() => {
    throw new Error(`Could not connect to ${origin}. Start the server, or specify another with --server.`);
  });
  if (response.status === 204) return undefined as ResponseBody;
  const responseBody = await response.json().catch(() => undefined);
  if (response.ok && responseBody) return responseBody as ResponseBody;
  const { error } = (responseBody ?? {}) as Partial<ErrorBody>;
  const message =
    error?.message ??
    `${origin} responded with status ${response.status} and a body that is not a Callsheet API response.`;
  throw new ApiResponseError(response.status, message, error?.issues);
}
