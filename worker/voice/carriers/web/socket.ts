import { closeSocket, readFrames, sendFrame } from "../frames.ts";
import type { Transport, TransportHandlers } from "../transport.ts";
import { browserMessageSchema, type ServerMessage } from "./messages.ts";

export interface WebCall {
  callId: string;
  audio: boolean;
  /** If true, the client receives captions but no call log events. */
  isAnonymous: boolean;
}

export function acceptBrowserSocket(
  socket: WebSocket,
  call: WebCall,
  attachTransport: (transport: Transport) => TransportHandlers,
): void {
  const sendMessage = (message: ServerMessage): void => sendFrame(socket, JSON.stringify(message));
  readFrames(socket, browserMessageSchema, {
    onBinary: (bytes) => handlers.onAudio(bytes),
    onMessage(message) {
      if (message.type === "text") handlers.onText(message.text);
      else if (message.type === "digits") handlers.onDtmf(message.digits);
      else if (message.type === "mark") handlers.onMark(message.name);
      else handlers.onHangup();
    },
    onMalformed: (message) => sendMessage({ type: "error", code: "malformed", message }),
    onClose: () => handlers.onDisconnect(),
  });
  sendMessage({ type: "ready", callId: call.callId, audio: call.audio });
  const handlers = attachTransport({
    play: (audio) => sendFrame(socket, audio),
    mark: (name) => sendMessage({ type: "mark", name }),
    clear: () => sendMessage({ type: "clear" }),
    caption: ({ spoken, text, ...caption }) => sendMessage({ type: "caption", ...caption, text: spoken ?? text }),
    showNumber: (to) => sendMessage({ type: "transfer", to }),
    event: call.isAnonymous ? undefined : (event) => sendMessage({ type: "event", event }),
    close(ended) {
      if (ended) sendMessage({ type: "ended" });
      closeSocket(socket);
    },
  });
}

/**
 * Rejects a reconnect to an ended call by accepting `socket` and sending `ended`, because browsers cannot read the
 * response to a failed upgrade.
 */
export function rejectBrowserSocket(socket: WebSocket): void {
  socket.accept();
  sendFrame(socket, JSON.stringify({ type: "ended" } satisfies ServerMessage));
  closeSocket(socket);
}
