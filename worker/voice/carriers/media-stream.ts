import { z } from "zod";
import type { StreamAuthorizer } from "./carrier.ts";
import { closeSocket, readFrames } from "./frames.ts";
import type { Transport, TransportHandlers } from "./transport.ts";

/** Schemas of the messages that are identical for Twilio and Telnyx. */
export const commonMessages = [
  z.object({ event: z.enum(["connected", "stop"]) }),
  z.object({ event: z.literal("dtmf"), dtmf: z.object({ digit: z.string().regex(/^[0-9*#]$/) }) }),
  z.object({ event: z.literal("mark"), mark: z.object({ name: z.string() }) }),
] as const;

export const parametersSchema = z.object({ token: z.string().optional() }).nullish();

const START_TIMEOUT_MS = 5_000;
const POLICY_VIOLATION = 1008;

/** The media stream message types common to all carriers. */
type StreamMessage<Start, Media> =
  | { event: "connected" | "stop" }
  | { event: "start"; start: Start }
  | { event: "media"; media: Media }
  | { event: "mark"; mark: { name: string } }
  | { event: "dtmf"; dtmf: { digit: string } }
  | { event: "error"; payload: { title: string } };

export interface OpenStream<Media> {
  token?: string;
  callId?: string;
  transport: Transport;
  /** Returns the audio chunks that are ready after this message, in the call's format. */
  decodeMedia(media: Media): Uint8Array[];
}

/**
 * Accepts a carrier's media stream. `socket` is unauthenticated and not attached to a call until the `start` message
 * supplies the token, after the WebSocket upgrade.
 */
export function acceptMediaStream<Start, Media>(
  socket: WebSocket,
  authorize: StreamAuthorizer,
  schema: z.ZodType<StreamMessage<Start, Media>>,
  openStream: (start: Start) => OpenStream<Media>,
): void {
  let stream: OpenStream<Media> | undefined;
  let handlers: TransportHandlers | undefined;
  const rejectSocket = (reason: string): void => closeSocket(socket, POLICY_VIOLATION, reason);
  const startTimer = setTimeout(() => rejectSocket(`No start message within ${START_TIMEOUT_MS} ms`), START_TIMEOUT_MS);
  readFrames(socket, schema, {
    onMessage(message) {
      if (message.event === "media")
        for (const audio of stream?.decodeMedia(message.media) ?? []) handlers?.onAudio(audio);
      else if (message.event === "mark") handlers?.onMark(message.mark.name);
      else if (message.event === "dtmf") handlers?.onDtmf(message.dtmf.digit);
      else if (message.event === "stop") handlers?.onHangup();
      else if (message.event === "error")
        handlers?.onMalformedFrame(`The carrier rejected a frame: ${message.payload.title}`);
      else if (message.event === "start" && !stream) {
        clearTimeout(startTimer);
        stream = openStream(message.start);
        handlers = authorize(stream, stream.transport);
        if (!handlers) rejectSocket("Invalid or expired stream token");
      }
    },
    onMalformed: (reason) =>
      handlers ? handlers.onMalformedFrame(reason) : rejectSocket("Expected a start message for 8 kHz G.711"),
    onClose() {
      clearTimeout(startTimer);
      handlers?.onDisconnect();
    },
  });
}
