import { z } from "zod";
import { LIMITS } from "../../../graph/limits.ts";
import type { CallEvent } from "../../record.ts";

const typedTextSchema = z
  .string()
  .max(LIMITS.turnCharacters, `text exceeds the maximum of ${LIMITS.turnCharacters} characters`);
export const digitsSchema = z.string().regex(/^[0-9*#]{1,64}$/, "Use 1 to 64 of the keys 0 to 9, * and #");

/**
 * Schema of the browser's text frames. Binary frames in both directions are mono 16-bit little-endian PCM at 24 kHz.
 */
export const browserMessageSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: typedTextSchema }),
  /** Incremental DTMF input. An entry ends at # or after the inter-digit timeout. */
  z.object({ type: z.literal("digits"), digits: digitsSchema }),
  /** Echoes a mark after the preceding audio has played. `clear` discards pending marks. */
  z.object({ type: z.literal("mark"), name: z.string().max(64) }),
  z.object({ type: z.literal("hangup") }),
]);

export type BrowserMessage = z.infer<typeof browserMessageSchema>;

export type ServerMessage =
  /** The first message of every connection. If `audio` is false, the call supports only captions and typed turns. */
  | { type: "ready"; callId: string; audio: boolean }
  | { type: "mark"; name: string }
  | { type: "clear" }
  /** Replaces any earlier caption with the same `id`. An `unvoiced` line has no audio. */
  | { type: "caption"; id: string; role: "agent" | "caller"; text: string; unvoiced?: boolean }
  | { type: "transfer"; to: string }
  /** Sent only on an authenticated call. Each connection receives the log from the first event. */
  | { type: "event"; event: CallEvent }
  | { type: "error"; code: string; message: string }
  /** The last message before the socket closes. After a close without it, the client must reconnect to the same URL. */
  | { type: "ended" };
