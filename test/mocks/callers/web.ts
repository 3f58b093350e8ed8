import { WebSocket } from "ws";
import type { BrowserMessage, ServerMessage } from "../../../worker/voice/carriers/web/messages.ts";
import { type CallerOptions, MockCaller } from "./caller.ts";

const MAX_CONNECTION_COUNT = 5;

export interface WebCallOptions extends CallerOptions {
  /** The page's origin, as a browser would send it. */
  origin?: string;
}

/** Connects a `WebCaller` to `socketUrl`, and resolves when the call is ready. */
export async function startWebCall(socketUrl: string, options: WebCallOptions = {}): Promise<WebCaller> {
  const caller = new WebCaller(socketUrl, options);
  await caller.waitUntil(() => caller.callId, "the call to be ready");
  return caller;
}

/** Implements the widget's WebSocket protocol without a browser. */
export class WebCaller extends MockCaller {
  /** Every text frame that was received. */
  readonly messages: ServerMessage[] = [];
  callId?: string;
  connectionCount = 0;
  readonly #url: string;
  readonly #origin?: string;
  #socket: WebSocket;
  #isHangingUp = false;

  constructor(socketUrl: string, options: WebCallOptions) {
    super({ encoding: "pcm16", rate: 24000 }, options);
    this.#url = socketUrl;
    this.#origin = options.origin;
    this.#socket = this.#connect();
  }

  type(text: string): void {
    this.#sendMessage({ type: "text", text });
  }

  press(digits: string): void {
    this.#sendMessage({ type: "digits", digits });
  }

  drop(): void {
    this.#socket.terminate();
  }

  async hangUp(): Promise<void> {
    this.#isHangingUp = true;
    this.#sendMessage({ type: "hangup" });
    await this.waitForHangup();
  }

  /** Sends `frame` unmodified, for tests of invalid input. */
  sendRaw(frame: string | Uint8Array): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(frame);
  }

  protected sendFrame(frame: Uint8Array): void {
    this.sendRaw(frame);
  }

  protected sendMark(name: string): void {
    this.#sendMessage({ type: "mark", name });
  }

  #sendMessage(message: BrowserMessage): void {
    this.sendRaw(JSON.stringify(message));
  }

  #connect(): WebSocket {
    this.connectionCount++;
    const socket = new WebSocket(this.#url, { origin: this.#origin });
    socket.on("message", (data: Buffer, isBinary) => {
      if (!isBinary) this.#handleMessage(JSON.parse(data.toString()));
      else if (data.length % 2)
        this.violations.push(`Binary frame has ${data.length} bytes; PCM16 requires an even length`);
      else this.player.enqueue(data);
    });
    socket.on("error", () => socket.terminate());
    socket.on("close", () => {
      this.player.clear();
      if (this.endedAt) return;
      if (this.#isHangingUp || this.connectionCount === MAX_CONNECTION_COUNT)
        this.end(this.#isHangingUp ? "caller" : "agent");
      else this.#socket = this.#connect();
    });
    return socket;
  }

  #handleMessage(message: ServerMessage): void {
    this.messages.push(message);
    if (message.type === "ready") this.callId = message.callId;
    if (message.type === "mark") this.player.mark(message.name);
    if (message.type === "caption" && message.unvoiced && message.role === "agent") this.recordTextLine(message.text);
    if (message.type === "ended") this.end(this.#isHangingUp ? "caller" : "agent");
    if (message.type === "clear") {
      this.clearTimes.push(performance.now());
      this.player.clear();
    }
  }
}
