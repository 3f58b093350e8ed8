import { createRoute, z } from "@hono/zod-openapi";
import type { Env } from "../../env.ts";
import { createNotFoundError } from "../../services/errors.ts";
import { type ListedCall, listCalls } from "../../store/calls/list.ts";
import { hasCall } from "../../store/calls/writes.ts";
import { deleteCalls } from "../../voice/archive.ts";
import { getCallStub } from "../../voice/call/call-stub.ts";
import { ApiError } from "../errors.ts";
import { createRouter, defineJsonResponse, errorResponses, idParams } from "../router.ts";
import { type CallFilter, callFilterSchema, callQuerySchema, callSummarySchema } from "../schemas/call-list.ts";
import { createPageSchema, fetchPage } from "../schemas/page.ts";

const tags = ["Calls"];
const ARCHIVE_TIMEOUT_MS = 15_000;

const CSV_BATCH_SIZE = 2_000;

const CSV_COLUMNS = [
  "id",
  "startedAt",
  "workflowId",
  "workflowName",
  "ran",
  "version",
  "channel",
  "from",
  "to",
  "outcome",
  "durationMs",
  "turns",
  "replyMs",
  "costUsd",
  "preview",
  "variables",
] as const satisfies (keyof ListedCall)[];

/**
 * Formats a CSV cell. Prefixes a formula with an apostrophe to prevent CSV injection, because spreadsheets evaluate
 * even quoted formulas.
 */
function formatCell(value: string | number | null): string {
  if (typeof value !== "string") return String(value ?? "");
  return `"${value.replace(/^(?=\s*[=+\-@＝＋－＠]|[\t\r\n])/, "'").replaceAll('"', '""')}"`;
}

/**
 * Streams calls as CSV. Reads `CSV_BATCH_SIZE` rows on each pull, so memory use does not depend on the export's size.
 */
function createCallCsvStream(db: D1Database, filter: CallFilter): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder();
  let cursor: number | undefined;
  return new ReadableStream({
    // Without the byte order mark, Excel does not read the file as UTF-8.
    start: (controller) => controller.enqueue(encoder.encode(`\uFEFF${CSV_COLUMNS.join(",")}\r\n`)),
    async pull(controller) {
      const calls = await listCalls(db, { ...filter, cursor, limit: CSV_BATCH_SIZE });
      const lines = calls.map((call) => `${CSV_COLUMNS.map((column) => formatCell(call[column])).join(",")}\r\n`);
      if (calls.length) controller.enqueue(encoder.encode(lines.join("")));
      if (calls.length < CSV_BATCH_SIZE) controller.close();
      cursor = calls.at(-1)?.position;
    },
  });
}

/** Waits until the call's Durable Object has released its record, because before that it would rewrite deleted data. */
async function waitForArchive(env: Env, id: string): Promise<void> {
  const deadline = Date.now() + ARCHIVE_TIMEOUT_MS;
  for (let record = await getCallStub(env, id).record(); record; record = await getCallStub(env, id).record()) {
    if (record.status === "live")
      throw new ApiError(409, "call-live", `Call ${id} has status "live". End the call before deleting it.`);
    if (Date.now() > deadline)
      throw new ApiError(409, "conflict", `The record of call ${id} is still being written. Retry the request.`);
    await scheduler.wait(100);
  }
}

export const callListRoutes = createRouter()
  .openapi(
    createRoute({
      method: "get",
      path: "/calls",
      tags,
      summary: "List, filter and search finished calls, newest first",
      request: { query: callQuerySchema },
      responses: { 200: defineJsonResponse(createPageSchema(callSummarySchema), "A page"), ...errorResponses },
    }),
    async (c) => {
      const page = await fetchPage(
        c.req.valid("query"),
        (query) => listCalls(c.env.DB, query),
        ({ position }) => position,
      );
      const items = page.items.map(({ position: _position, variables: _variables, ...summary }) => summary);
      return c.json({ ...page, items }, 200);
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/exports/calls.csv",
      tags,
      summary: "Export the calls that match a filter",
      request: { query: callFilterSchema },
      responses: { 200: { description: "CSV", content: { "text/csv": { schema: z.string() } } }, ...errorResponses },
    }),
    (c) =>
      c.newResponse(createCallCsvStream(c.env.DB, c.req.valid("query")), 200, {
        "content-type": "text/csv; charset=utf-8",
        "content-disposition": 'attachment; filename="calls.csv"',
      }),
  )
  .openapi(
    createRoute({
      method: "delete",
      path: "/calls/{id}",
      tags,
      summary: "Delete a finished call with its log, recording and webhook bodies",
      request: { params: idParams },
      responses: { 204: { description: "Deleted" }, ...errorResponses },
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      await waitForArchive(c.env, id);
      if (!(await hasCall(c.env.DB, id))) throw createNotFoundError("call", id);
      await deleteCalls(c.env, [id]);
      return c.body(null, 204);
    },
  );
