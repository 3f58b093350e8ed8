import { Buffer } from "node:buffer";
import { z } from "zod";
import type { StreamAuthorizer } from "../carrier.ts";
import { closeSocket, sendFrame } from "../frames.ts";
import { acceptMediaStream, commonMessages, parametersSchema } from "../media-stream.ts";

const startSchema = z.object({
  streamSid: z.string(),
  callSid: z.string(),
  customParameters: parametersSchema,
  mediaFormat: z.object({ encoding: z.literal("audio/x-mulaw"), sampleRate: z.literal(8000) }),
});
const mediaSchema = z.object({ payload: z.string() });
const messageSchema = z.discriminatedUnion("event", [
  ...commonMessages,
  z.object({ event: z.literal("start"), start: startSchema }),
  z.object({ event: z.literal("media"), media: mediaSchema }),
]);

export function acceptStream(socket: WebSocket, authorize: StreamAuthorizer): void {
  acceptMediaStream<z.infer<typeof startSchema>, z.infer<typeof mediaSchema>>(
    socket,
    authorize,
    messageSchema,
    (start) => {
      const sendMessage = (message: object): void =>
        sendFrame(socket, JSON.stringify({ ...message, streamSid: start.streamSid }));
      return {
        token: start.customParameters?.token,
        callId: start.callSid,
        decodeMedia: ({ payload }) => [Buffer.from(payload, "base64")],
        transport: {
          play: (audio) => sendMessage({ event: "media", media: { payload: Buffer.from(audio).toString("base64") } }),
          mark: (name) => sendMessage({ event: "mark", mark: { name } }),
          clear: () => sendMessage({ event: "clear" }),
          close: () => closeSocket(socket),
        },
      };
    },
  );
}
