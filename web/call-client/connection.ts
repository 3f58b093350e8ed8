import type { BrowserMessage, ServerMessage } from "../../worker/voice/carriers/web/messages.ts";

const READY_TIMEOUT_MS = 8000;
const RETRY_DELAYS_MS = [0, 250, 500, 1000, 2000, 4000, 4000, 4000];
/** Maximum `bufferedAmount`, about 2 s of audio. Frames are dropped at this limit, to bound latency. */
const MAX_BUFFERED_BYTES = 96_000;

export interface Connection {
  /** Sends `message`. While disconnected, queues text and DTMF messages and discards audio and marks. */
  send(message: BrowserMessage | ArrayBuffer): void;
  /** Ends the call. If the socket is connecting, sends `hangup` once it opens, to release the concurrency slot. */
  hangUp(): void;
}

interface ConnectionHandlers {
  onMessage(message: ServerMessage): void;
  onAudio(pcm: ArrayBuffer): void;
  onDropped(): void;
  onLost(): void;
}

/** Opens the call's WebSocket and reconnects to `url` with backoff after each disconnect. */
export function openConnection(url: string, handlers: ConnectionHandlers): Connection {
  const pendingMessages: BrowserMessage[] = [];
  let socket: WebSocket;
  let isReady = false;
  let failureCount = 0;
  let timer: ReturnType<typeof setTimeout>;

  function sendMessage(message: BrowserMessage | ArrayBuffer): void {
    const isOpen = isReady && socket.readyState === WebSocket.OPEN;
    if (message instanceof ArrayBuffer) {
      if (isOpen && socket.bufferedAmount < MAX_BUFFERED_BYTES) socket.send(message);
    } else if (isOpen) socket.send(JSON.stringify(message));
    else if (message.type !== "mark") pendingMessages.push(message);
  }

  function closeSocket(): void {
    clearTimeout(timer);
    isReady = false;
    socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function scheduleReconnect(): void {
    closeSocket();
    const delayMs = RETRY_DELAYS_MS[failureCount++];
    if (delayMs === undefined) handlers.onLost();
    else {
      timer = setTimeout(openSocket, delayMs);
      handlers.onDropped();
    }
  }

  function hangUp(): void {
    if (socket.readyState === WebSocket.CONNECTING) {
      clearTimeout(timer);
      socket.onclose = null;
      socket.onopen = hangUp;
      return;
    }
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type: "hangup" } satisfies BrowserMessage));
    closeSocket();
  }

  function handleMessage(message: ServerMessage): void {
    if (message.type === "ended") closeSocket();
    if (message.type === "ready") {
      clearTimeout(timer);
      isReady = true;
      failureCount = 0;
      for (const pendingMessage of pendingMessages.splice(0)) sendMessage(pendingMessage);
    }
    handlers.onMessage(message);
  }

  function openSocket(): void {
    socket = new WebSocket(url);
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) =>
      typeof data === "string" ? handleMessage(JSON.parse(data)) : handlers.onAudio(data);
    socket.onclose = scheduleReconnect;
    timer = setTimeout(scheduleReconnect, READY_TIMEOUT_MS);
  }

  openSocket();
  return { send: sendMessage, hangUp };
}
