import type { ExportPage, RestoreResult } from "../../worker/api/schemas/backup.ts";
import { runWithRetry } from "../../worker/primitives/retry.ts";
import { ApiResponseError, requestApi, type Server } from "../api-client.ts";

const RETRY_DELAYS_MS = [250, 1000];

/** Retries network errors and 5xx responses. A large export makes thousands of requests, all idempotent. */
function requestWithRetry<Result>(request: () => Promise<Result>): Promise<Result> {
  return runWithRetry(request, {
    delaysMs: RETRY_DELAYS_MS,
    shouldRetry: (error) => !(error instanceof ApiResponseError && error.status < 500),
  });
}

export async function* fetchPages(server: Server): AsyncGenerator<ExportPage> {
  for (let query: string | null = ""; query !== null;) {
    const page: ExportPage = await requestWithRetry(() => requestApi(server, "GET", `/backup${query}`));
    yield page;
    query = page.cursor && `?${new URLSearchParams({ cursor: page.cursor })}`;
  }
}

export function sendPage(server: Server, page: ExportPage): Promise<RestoreResult> {
  return requestWithRetry(() => requestApi(server, "POST", "/backup", page));
}
