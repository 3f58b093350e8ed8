import { Buffer } from "node:buffer";
import { z } from "zod";
import { createConverter } from "../../audio/converter.ts";
import type { StreamAuthorizer } from "../carrier.ts";
import { closeSocket, sendFrame } from "../frames.ts";
import { acceptMediaStream, commonMessages, parametersSchema } from "../media-stream.ts";
import type { Transport } from "../transport.ts";

/** Maximum number of frames buffered while a frame is missing. Adds 80 ms of latency, only during a sequence gap. */
const MAX_BUFFERED_FRAMES = 4;

/** Frame size for 20 ms of audio. Telnyx rejects shorter frames. */
const FRAME_BYTES = 160;
const MULAW_SILENCE = 0xff;

const startSchema = z.object({
  custom_parameters: parametersSchema,
  media_format: z.object({ encoding: z.enum(["PCMU", "PCMA"]), sample_rate: z.literal(8000) }),
});
const mediaSchema = z.object({ chunk: z.coerce.number().int(), payload: z.string() });
const messageSchema = z.discriminatedUnion("event", [
  ...commonMessages,
  z.object({ event: z.literal("start"), start: startSchema }),
  z.object({ event: z.literal("media"), media: mediaSchema }),
  z.object({ event: z.literal("error"), payload: z.object({ title: z.string() }) }),
]);

export function acceptStream(socket: WebSocket, authorize: StreamAuthorizer): void {
  acceptMediaStream<z.infer<typeof startSchema>, z.infer<typeof mediaSchema>>(
    socket,
    authorize,
    messageSchema,
    (start) => {
      const encoding = start.media_format.encoding === "PCMA" ? "alaw" : "mulaw";
      const convert = createConverter({ encoding, rate: 8000 }, { encoding: "mulaw", rate: 8000 });
      const reorderFrames = createReorderBuffer<string>();
      return {
        token: start.custom_parameters?.token,
        decodeMedia: ({ chunk, payload }) =>
          reorderFrames(chunk, payload).map((frame) => convert(Buffer.from(frame, "base64"))),
        transport: createTransport(socket),
      };
    },
  );
}

function createTransport(socket: WebSocket): Transport {
  const sendMessage = (message: object): void => sendFrame(socket, JSON.stringify(message));
  let remainder = Buffer.alloc(0);
  function playAudio(audio: Uint8Array): void {
    const bytes = Buffer.concat([remainder, audio]);
    const alignedLength = bytes.length - (bytes.length % FRAME_BYTES);
    remainder = bytes.subarray(alignedLength);
    if (alignedLength) sendMessage({ event: "media", media: { payload: bytes.toString("base64", 0, alignedLength) } });
  }
  return {
    play: playAudio,
    mark(name) {
      if (remainder.length) playAudio(Buffer.alloc(FRAME_BYTES - remainder.length, MULAW_SILENCE));
      sendMessage({ event: "mark", mark: { name } });
    },
    clear() {
      remainder = Buffer.alloc(0);
      sendMessage({ event: "clear" });
    },
    close: () => closeSocket(socket),
  };
}

/** Returns frames in index order. Drops a frame that arrives after its index was skipped. */
function createReorderBuffer<Frame>(): (index: number, frame: Frame) => Frame[] {
  const bufferedFrames = new Map<number, Frame>();
  let nextIndex: number | undefined;
  return (index, frame) => {
    if (nextIndex !== undefined && index < nextIndex) return [];
    bufferedFrames.set(index, frame);
    if (bufferedFrames.size > MAX_BUFFERED_FRAMES) nextIndex = Math.min(...bufferedFrames.keys());
    const readyFrames: Frame[] = [];
    while (nextIndex !== undefined && bufferedFrames.has(nextIndex)) {
      readyFrames.push(bufferedFrames.get(nextIndex) as Frame);
      bufferedFrames.delete(nextIndex++);
    }
    return readyFrames;
  };
}
