import { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createRoute } from "@hono/zod-openapi";
import { createNotFoundError } from "../../services/errors.ts";
import { readArchivedCall } from "../../voice/archive.ts";
import { computeWaveByteLength, readWave } from "../../voice/recording/wave.ts";
import { createRouter, errorResponses, idParams } from "../router.ts";

/** Parses a `Range` header, which players send when seeking, to a byte range with an exclusive `to`. */
function parseRangeHeader(header: string | undefined, length: number): { from: number; to: number } | undefined {
  const [, first, last] = header?.match(/^bytes=(\d*)-(\d*)$/) ?? [];
  if (first) return { from: Number(first), to: Math.min(length, last ? Number(last) + 1 : length) };
  return last ? { from: Math.max(0, length - Number(last)), to: length } : undefined;
}

export const recordingRoutes = createRouter().openapi(
  createRoute({
    method: "get",
    path: "/calls/{id}/recording",
    tags: ["Calls"],
    summary: "Play a finished call's recording",
    request: { params: idParams },
    responses: {
      200: { description: "A stereo WAV file, aligned with the timestamps of the call's events" },
      ...errorResponses,
    },
  }),
  async (c) => {
    const { id } = c.req.valid("param");
    const record = (await readArchivedCall(c.env, id))?.record;
    if (!record?.recorded) throw createNotFoundError("recording of the call", id);
    const length = computeWaveByteLength(record.durationMs);
    const range = parseRangeHeader(c.req.header("range"), length);
    const { from, to } = range ?? { from: 0, to: length };
    if (from >= to) return c.body(null, 416, { "content-range": `bytes */${length}` });

    const { readable, writable } = new FixedLengthStream(to - from);
    // A player aborts the response when it seeks, so pipeline errors are ignored.
    pipeline(readWave(c.env.BUCKET, record, from, to), Writable.fromWeb(writable)).catch(() => undefined);
    const headers = { "content-type": "audio/wav", "accept-ranges": "bytes", "cache-control": "private, no-store" };
    if (!range) return c.body(readable, 200, headers);
    return c.body(readable, 206, { ...headers, "content-range": `bytes ${from}-${to - 1}/${length}` });
  },
);
