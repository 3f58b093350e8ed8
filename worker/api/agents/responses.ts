import { z } from "@hono/zod-openapi";
import type { TypedResponse } from "hono";
import type { RunRecord } from "../../agents/run/record.ts";
import type { RunJson } from "../../agents/run/stub.ts";
import { ApiError } from "../errors.ts";
import type { ApiContext } from "../router.ts";

export const flagSchema = z.enum(["true", "false"]).transform((flag) => flag === "true");

/**
 * The `after` query parameter, for clients that cannot set `Last-Event-ID` on the first request. The header takes
 * precedence.
 */
export const resumeQuerySchema = z.object({ after: z.string().optional() });

/**
 * Minimum body size for compression, equal to TCP's initial congestion window. Compressing a smaller body saves no
 * round trip.
 */
const MIN_COMPRESSED_BYTES = 14_000;

export function createRunResponse<Status extends 200 | 201>(
  c: ApiContext,
  run: RunJson,
  status: Status,
): Response & TypedResponse<RunRecord, Status, "json"> {
  if (run.length < MIN_COMPRESSED_BYTES) c.header("content-encoding", "identity");
  const response: Response = c.body(run, status, { "content-type": "application/json" });
  return response as Response & TypedResponse<RunRecord, Status, "json">;
}

export function defineSseResponse<Schema extends z.ZodType>(
  schema: Schema,
  description: string,
): { description: string; content: { "text/event-stream": { schema: Schema } } } {
  return { description, content: { "text/event-stream": { schema } } };
}

export function parseLastEventId(c: ApiContext): number | undefined {
  const lastEventId = c.req.header("last-event-id") || c.req.query("after");
  if (!lastEventId) return undefined;
  if (/^\d{1,15}$/.test(lastEventId)) return Number(lastEventId);
  throw new ApiError(400, "malformed", "Last-Event-ID must be the id of an event in this stream.");
}

/** Creates an SSE response with compression disabled, because compression would buffer events. */
export function createSseResponse(c: ApiContext, stream: ReadableStream<Uint8Array>): Response {
  return c.body(stream, 200, {
    "content-type": "text/event-stream",
    "cache-control": "no-store, no-transform",
    "content-encoding": "identity",
  });
}
