import { z } from "zod";

/** Maximum WebSocket frame size. Valid frames are much smaller: one second of browser audio is 48 KB. */
const MAX_FRAME_BYTES = 256 * 1024;

export interface FrameHandlers<Message> {
  onMessage(message: Message): void;
  onBinary?(bytes: Uint8Array): void;
  onMalformed(reason: string): void;
  onClose(): void;
}

/** Accepts `socket` and parses its frames. An invalid frame calls `onMalformed` and leaves the socket open. */
export function readFrames<Message>(
  socket: WebSocket,
  schema: z.ZodType<Message>,
  handlers: FrameHandlers<Message>,
): void {
  socket.binaryType = "arraybuffer";
  socket.accept();
  socket.addEventListener("close", () => handlers.onClose());
  socket.addEventListener("error", () => handlers.onClose());
  socket.addEventListener("message", ({ data }: { data: string | ArrayBuffer }) => {
    if ((typeof data === "string" ? data.length : data.byteLength) > MAX_FRAME_BYTES) {
      return handlers.onMalformed(`Frame exceeds the maximum of ${MAX_FRAME_BYTES} bytes`);
    }
    if (typeof data !== "string") {
      return handlers.onBinary
        ? handlers.onBinary(new Uint8Array(data))
        : handlers.onMalformed("This socket does not accept binary frames");
    }
    let json: unknown;
    try {
      json = JSON.parse(data);
    } catch {
      return handlers.onMalformed("A text frame must be JSON");
    }
    const parsed = schema.safeParse(json);
    if (parsed.success) handlers.onMessage(parsed.data);
    else handlers.onMalformed(z.prettifyError(parsed.error));
  });
}

/** Sends `frame`. A no-op if `socket` is closed, which can occur at any time. */
export function sendFrame(socket: WebSocket, frame: string | Uint8Array): void {
  if (socket.readyState === WebSocket.OPEN) socket.send(frame);
}

export function closeSocket(socket: WebSocket, code = 1000, reason?: string): void {
  if (socket.readyState === WebSocket.OPEN) socket.close(code, reason);
}
