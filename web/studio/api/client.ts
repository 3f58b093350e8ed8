import type { Page } from "../../../worker/api/schemas/page.ts";
import type { Issue } from "../../../worker/graph/issue.ts";
import { useSignInGate, waitForSignIn } from "./sign-in-gate.ts";

const REQUEST_TIMEOUT_MS = 60_000;

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

export type QueryParameters = Record<string, string | number | null | undefined>;

/** An API error response. `status` is 0 for a network failure or timeout. */
export class RequestError extends Error {
  status: number;
  code: string;
  issues: Issue[];

  constructor(status: number, error: { code: string; message: string; issues?: Issue[] }) {
    super(error.message);
    this.status = status;
    this.code = error.code;
    this.issues = error.issues ?? [];
  }
}

/** Sends a request without retries. A `Blob` body is sent unchanged, and any other body as JSON. */
export async function fetchOnce(method: Method, path: string, body?: unknown): Promise<Response> {
  const isBlob = body instanceof Blob;
  const response = await fetch(path, {
    method,
    headers:
      body === undefined
        ? {}
        : { "content-type": isBlob ? body.type || "application/octet-stream" : "application/json" },
    body: isBlob ? body : JSON.stringify(body),
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
  }).catch(() => {
    const message = `${method} ${path.split("?")[0]} received no response (network error or ${REQUEST_TIMEOUT_MS / 1000} s timeout). Check that the server is running and that you are online.`;
    throw new RequestError(0, { code: "no-answer", message });
  });
  if (response.ok) return response;
  const responseBody = await response.json().catch(() => undefined);
  const fallbackError = {
    code: "unexpected",
    message: `The server responded with status ${response.status}. Try again in a moment.`,
  };
  throw new RequestError(response.status, responseBody?.error ?? fallbackError);
}

/** Sends a request. On status 401, waits for reauthentication and resends it, so callers never handle a 401. */
export async function fetchWithReauth(method: Method, path: string, body?: unknown): Promise<Response> {
  for (;;) {
    try {
      const response = await fetchOnce(method, path, body);
      useSignInGate.setState({ wasSignedIn: true });
      return response;
    } catch (error) {
      if (!(error instanceof RequestError && error.status === 401)) throw error;
      await waitForSignIn();
    }
  }
}

export async function requestJson<Result = void>(method: Method, path: string, body?: unknown): Promise<Result> {
  const text = await (await fetchWithReauth(method, path, body)).text();
  return text ? JSON.parse(text) : (undefined as Result);
}

/** Omits parameters that are null, undefined or the empty string. */
export function appendQuery(path: string, parameters: QueryParameters): string {
  const entries = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "");
  return entries.length
    ? `${path}?${new URLSearchParams(entries.map(([name, value]) => [name, String(value)]))}`
    : path;
}

/** Fetches every page of a cursor-paginated list. */
export async function requestAllPages<Item>(path: string, query: QueryParameters = {}): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | null = null;
  do {
    const page: Page<Item> = await requestJson("GET", appendQuery(path, { ...query, cursor }));
    items.push(...page.items);
    cursor = page.cursor;
  } while (cursor);
  return items;
}
