import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { type CallerOptions, MockCaller } from "./caller.ts";
import type { Carrier, Fields, StreamProtocol } from "./carrier.ts";
import { type Dial, type DialResult, runDialLeg } from "./dial.ts";
import type { Verb } from "./twiml.ts";
import { type PostedWebhook, WEBHOOK_TIMEOUT_MS, WebhookClient, type WebhookOptions } from "./webhooks.ts";

export interface PhoneCallOptions extends CallerOptions, WebhookOptions {
  callSid?: string;
  /** The result of each `<Dial>`, in order. Additional dials use `completed`. */
  dialResults?: DialResult[];
}

/** A phone call. Fetches and executes TwiML verbs, and streams audio during `<Connect>`. */
export class PhoneCaller extends MockCaller {
  readonly dials: Dial[] = [];
  readonly streams: { url: string; parameters: Fields }[] = [];
  /** Resolves after the call ends and its last webhook has a response. */
  readonly finished: Promise<void>;
  readonly #carrier: Carrier;
  readonly #options: PhoneCallOptions;
  readonly #webhooks: WebhookClient;
  #stream?: { socket: WebSocket; protocol: StreamProtocol };
  #replacementVerbs?: Verb[];

  constructor(carrier: Carrier, options: PhoneCallOptions) {
    super({ encoding: "mulaw", rate: 8000 }, options);
    this.#carrier = carrier;
    this.#options = options;
    this.#webhooks = new WebhookClient(carrier, options);
    this.finished = this.#executeVerbs()
      .catch((error: Error) => void this.violations.push(error.message))
      .finally(() => this.end("agent"));
  }

  /** The carrier's call id. */
  get callSid(): string {
    return this.#carrier.callId;
  }

  get webhooks(): PostedWebhook[] {
    return this.#webhooks.posted;
  }

  get isStreaming(): boolean {
    return this.#stream !== undefined;
  }

  press(digits: string): void {
    for (const digit of digits) this.#sendMessage(this.#stream?.protocol.buildDtmfMessage(digit));
  }

  drop(): void {
    this.#stream?.socket.terminate();
  }

  hangUp(): Promise<void> {
    this.end("caller");
    this.#stopStream();
    return this.finished;
  }

  /** Simulates a REST call update: stops the current verb and replaces the remaining ones with `verbs`. */
  replaceVerbs(verbs: Verb[]): void {
    this.#replacementVerbs = verbs;
    this.#stopStream();
  }

  /** Posts an additional signed webhook for this call, such as a duplicate. */
  post(url: string, fields: Fields): Promise<PostedWebhook> {
    return this.#webhooks.post(url, fields);
  }

  /** Sends `frame` unmodified, for tests of invalid input. */
  sendRaw(frame: string | Uint8Array): void {
    this.#stream?.socket.send(frame);
  }

  protected sendFrame(frame: Uint8Array): void {
    for (const message of this.#stream?.protocol.buildMediaMessages(frame) ?? []) this.#sendMessage(message);
  }

  protected sendMark(name: string): void {
    this.#sendMessage(this.#stream?.protocol.buildMarkMessage(name));
  }

  #sendMessage(message: object | undefined): void {
    if (message) this.sendRaw(JSON.stringify(message));
  }

  #stopStream(): void {
    this.#sendMessage(this.#stream?.protocol.buildStopMessage());
    this.#stream?.socket.close(1000);
  }

  async #executeVerbs(): Promise<void> {
    let url = this.#options.url;
    const isInbound = !this.#options.fields?.Direction?.startsWith("outbound");
    let verbs = await this.#webhooks.fetchVerbs(url, { CallStatus: isInbound ? "ringing" : "in-progress" });
    for (;;) {
      verbs = this.#replacementVerbs ?? verbs;
      this.#replacementVerbs = undefined;
      const verb = verbs.shift();
      if (this.endedAt || !verb || verb.name === "Hangup" || verb.name === "Reject") return;
      const fields = await this.#executeVerb(verb, url);
      const nextUrl = verb.name === "Redirect" ? verb.text.trim() : verb.attributes.action;
      if (nextUrl === undefined || this.#replacementVerbs) continue;
      url = new URL(nextUrl, url).href;
      verbs = await this.#webhooks.fetchVerbs(url, {
        CallStatus: this.endedAt ? "completed" : "in-progress",
        ...fields,
      });
    }
  }

  /** Executes `verb` and returns the fields for its `action` webhook. */
  async #executeVerb(verb: Verb, baseUrl: string): Promise<Fields | undefined> {
    const { speed = 1 } = this.#options;
    if (verb.name === "Dial") return this.#executeDial(verb, baseUrl);
    if (verb.name === "Say") this.recordTextLine(verb.text);
    else if (verb.name === "Pause") await sleep((1000 * Number(verb.attributes.length ?? 1)) / speed);
    else if (verb.name === "Connect" && verb.children[0]?.name === "Stream") await this.#connectStream(verb);
    else if (verb.name !== "Redirect") throw new Error(`12200: unsupported verb <${verb.name}>`);
    return undefined;
  }

  async #executeDial(verb: Verb, baseUrl: string): Promise<Fields> {
    const result = this.#options.dialResults?.[this.dials.length] ?? "completed";
    const to = (verb.children[0] ?? verb).text.trim();
    const dial: Dial = { to, result, verb, at: performance.now(), briefingLines: [], bridged: false };
    const CallSid = `${this.callSid.slice(0, -4)}${String(this.dials.push(dial)).padStart(4, "0")}`;
    const actionFields = await runDialLeg(dial, this.#webhooks, baseUrl, { CallSid, ParentCallSid: this.callSid });
    if (result !== "caller-hangs-up") return actionFields;
    // Posts the `action` webhook before ending the call, so that waiters observe its effects.
    await this.post(new URL(verb.attributes.action ?? "", baseUrl).href, { ...actionFields, CallStatus: "completed" });
    this.#replacementVerbs = [];
    this.end("caller");
    return actionFields;
  }

  /** Resolves when the socket closes for any reason. */
  async #connectStream(verb: Verb): Promise<void> {
    const { attributes, children } = verb.children[0]!;
    const { url = "" } = attributes;
    const parameters = Object.fromEntries(children.map(({ attributes }) => [attributes.name, attributes.value ?? ""]));
    const scheme = this.#options.url.startsWith("https:") ? /^wss:/ : /^wss?:/;
    if (!scheme.test(url) || url.includes("?"))
      throw new Error(`31920: stream URL must use wss and have no query: ${url}`);
    if (Object.entries(parameters).some((pair) => pair.join("").length >= 500)) {
      throw new Error("A stream's parameter must be under 500 characters");
    }
    this.streams.push({ url, parameters });

    const protocol = this.#carrier.openStream(verb);
    const headers = this.#carrier.sign(url);
    const socket = new WebSocket(this.#webhooks.resolveLoopbackUrl(url), {
      headers,
      handshakeTimeout: WEBHOOK_TIMEOUT_MS,
    });
    socket.on("open", () => {
      this.#stream = { socket, protocol };
      for (const message of protocol.buildStartMessages(parameters)) this.#sendMessage(message);
      if (this.endedAt || this.#replacementVerbs) this.#stopStream();
    });
    socket.on("message", (data: Buffer, isBinary) => {
      try {
        this.#handleStreamCommand(protocol.parseFrame(isBinary ? "(binary)" : data.toString()));
      } catch (error) {
        this.violations.push((error as Error).message);
        socket.close(1002);
      }
    });
    socket.on("error", () => socket.terminate());
    await new Promise((resolve) => socket.on("close", resolve));
    this.#stream = undefined;
    this.player.clear();
  }

  #handleStreamCommand(command: ReturnType<StreamProtocol["parseFrame"]>): void {
    if (command === "clear") {
      this.clearTimes.push(performance.now());
      for (const name of this.player.clear()) this.sendMark(name);
    } else if ("mark" in command) this.player.mark(command.mark);
    else this.player.enqueue(command.audio);
  }
}
