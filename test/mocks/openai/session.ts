import type { RealtimeSessionCreateRequest } from "openai/resources/realtime/realtime";
import type { WebSocket } from "ws";
import type { ContextItem } from "../llm/types.ts";
import { Conversation } from "./conversation.ts";
import { InputAudio } from "./input-audio.ts";
import {
  type ClientEvent,
  type Emit,
  generateId,
  ProtocolError,
  parseClientEvent,
  type ResponseSettings,
  type SessionSettings,
  toAudioFormat,
} from "./protocol.ts";
import type { OpenAiMockState } from "./provider.ts";
import { ResponseRun } from "./response.ts";

const PCM_FORMAT = { type: "audio/pcm", rate: 24000 } as const;

/** One Realtime connection. */
export class RealtimeSession {
  readonly id = generateId("sess");
  readonly apiKey: string;
  readonly model: string;
  /** All accepted client events except audio appends. */
  readonly receivedEvents: ClientEvent[] = [];
  readonly protocolErrors: ProtocolError[] = [];
  readonly input: InputAudio;
  settings: SessionSettings;
  readonly #socket: WebSocket;
  readonly #provider: OpenAiMockState;
  readonly #conversation: Conversation;
  readonly #responses: ResponseRun[] = [];

  constructor(socket: WebSocket, provider: OpenAiMockState, { apiKey, model }: { apiKey: string; model: string }) {
    this.apiKey = apiKey;
    this.model = model;
    this.#socket = socket;
    this.#provider = provider;
    this.settings = {
      type: "realtime",
      model,
      instructions: "",
      output_modalities: ["audio"],
      tools: [],
      tool_choice: "auto",
      audio: {
        input: { format: PCM_FORMAT, transcription: null, turn_detection: { type: "server_vad" } },
        output: { format: PCM_FORMAT, voice: "alloy", speed: 1 },
      },
    };
    this.#conversation = new Conversation(this.#emit);
    this.input = new InputAudio({
      provider,
      conversation: this.#conversation,
      emit: this.#emit,
      getSettings: () => this.settings.audio?.input ?? {},
      onInterrupt: () => this.#activeConversationResponse?.cancel("turn_detected"),
      createResponse: () => this.#runOrReject(() => this.#createResponse({})),
    });
    socket.on("message", (data: Buffer, isBinary) => this.#handleFrame(isBinary ? "" : data.toString()));
    socket.on("error", () => socket.terminate());
    socket.on("close", () => {
      for (const response of this.#responses) response.cancel("client_cancelled");
    });
    this.#emit({ type: "session.created", session: this.#wireSession });
  }

  /** The model's current context. */
  get history(): ContextItem[] {
    return this.#conversation.items.map(({ contextItem }) => contextItem);
  }

  get isOpen(): boolean {
    return this.#socket.readyState === this.#socket.OPEN;
  }

  drop(): void {
    this.#socket.terminate();
  }

  sendRaw(frame: string): void {
    if (this.isOpen) this.#socket.send(frame);
  }

  readonly #emit: Emit = (event) => this.sendRaw(JSON.stringify({ ...event, event_id: generateId("event") }));

  get #wireSession(): RealtimeSessionCreateRequest {
    return { ...this.settings, id: this.id, object: "realtime.session" } as RealtimeSessionCreateRequest;
  }

  get #activeConversationResponse(): ResponseRun | undefined {
    return this.#responses.find((response) => response.isActive && !response.log.isOutOfBand);
  }

  #handleFrame(frame: string): void {
    let rawEvent: { event_id?: string } | null;
    try {
      rawEvent = JSON.parse(frame);
    } catch {
      this.#rejectEvent(new ProtocolError("invalid_json", "The frame is not JSON text"));
      return;
    }
    this.#runOrReject(() => {
      const event = parseClientEvent(rawEvent);
      this.#handleEvent(event);
      if (event.type !== "input_audio_buffer.append") this.receivedEvents.push(event);
    }, rawEvent?.event_id);
  }

  #runOrReject(action: () => void, eventId?: string): void {
    try {
      action();
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      this.#rejectEvent(error, eventId);
    }
  }

  #rejectEvent(error: ProtocolError, event_id: string | null = null): void {
    const { code, message, param = null } = error;
    this.protocolErrors.push(error);
    this.#emit({ type: "error", error: { type: "invalid_request_error", code, message, param, event_id } });
  }

  #handleEvent(event: ClientEvent): unknown {
    const conversation = this.#conversation;
    switch (event.type) {
      case "session.update":
        return this.#updateSession(event.session);
      case "input_audio_buffer.append":
        return this.input.append(Buffer.from(event.audio, "base64"));
      case "input_audio_buffer.commit":
        return this.input.commit();
      case "input_audio_buffer.clear":
        return this.input.clear();
      case "conversation.item.create":
        return conversation.create(
          event.item,
          event.previous_item_id,
          toAudioFormat(this.settings.audio?.input?.format),
        );
      case "conversation.item.delete":
        return conversation.delete(event.item_id);
      case "conversation.item.retrieve":
        return conversation.retrieve(event.item_id);
      case "conversation.item.truncate":
        return conversation.truncate(event.item_id, event.audio_end_ms);
      case "response.create":
        return this.#createResponse(event.response ?? {});
      case "response.cancel":
        return this.#cancelResponse(event.response_id);
    }
  }

  #updateSession(update: SessionSettings): void {
    if (update.model && update.model !== this.model) {
      throw new ProtocolError("invalid_value", "The model cannot change", "session.model");
    }
    this.#validateGenerationSettings(update);
    if (
      update.audio?.input?.transcription?.keywords?.length &&
      this.#provider.faults.shouldTrigger("refuse-keywords")
    ) {
      const error = { code: "invalid_value", message: "keywords is not supported" };
      const param = "session.audio.input.transcription.keywords";
      this.#emit({ type: "error", error: { type: "invalid_request_error", ...error, param } });
      return;
    }
    const { input, output } = this.settings.audio ?? {};
    const audio = { input: { ...input, ...update.audio?.input }, output: { ...output, ...update.audio?.output } };
    this.settings = { ...this.settings, ...update, audio };
    this.#emit({ type: "session.updated", session: this.#wireSession });
  }

  #validateGenerationSettings({ audio, reasoning, parallel_tool_calls }: SessionSettings | ResponseSettings): void {
    const voice = JSON.stringify(audio?.output?.voice);
    const hasSpoken = this.#responses.some(({ log }) => log.modality === "audio" && log.firstOutputAt);
    if (voice && hasSpoken && voice !== JSON.stringify(this.settings.audio?.output?.voice)) {
      throw new ProtocolError("cannot_update_voice", "The voice cannot change once audio has been produced");
    }
    if ((reasoning || parallel_tool_calls !== undefined) && !this.model.startsWith("gpt-realtime-2")) {
      throw new ProtocolError("invalid_value", `${this.model} is not a reasoning model`, "reasoning");
    }
  }

  #createResponse(overrides: ResponseSettings): void {
    const { audio, ...sessionSettings } = this.settings;
    const settings: ResponseSettings = { ...sessionSettings, ...overrides };
    const { tool_choice: choice, tools } = settings;
    const { faults } = this.#provider;
    this.#validateGenerationSettings(overrides);
    if (typeof choice === "object" && !tools?.some(({ name }) => name === choice.name)) {
      throw new ProtocolError("invalid_value", `No tool is named ${choice.name}`, "response.tool_choice");
    }
    const isOutOfBand = overrides.conversation === "none";
    const isParallel = this.#responses.some((response) => response.isActive);
    if (
      (!isOutOfBand && this.#activeConversationResponse) ||
      (isParallel && faults.shouldTrigger("refuse-parallel-responses"))
    ) {
      throw new ProtocolError("conversation_already_has_active_response", "A response is already in progress");
    }
    if (
      isOutOfBand &&
      settings.output_modalities?.[0] === "audio" &&
      faults.shouldTrigger("refuse-out-of-band-audio")
    ) {
      throw new ProtocolError("invalid_value", "An out-of-band response cannot be audio", "response.output_modalities");
    }
    this.#responses.push(
      new ResponseRun({
        provider: this.#provider,
        conversation: this.#conversation,
        emit: this.#emit,
        connection: this,
        settings,
        format: toAudioFormat(overrides.audio?.output?.format ?? audio?.output?.format),
        context: this.#conversation.buildContext(overrides.input, toAudioFormat(audio?.input?.format)),
      }),
    );
  }

  #cancelResponse(id: string | undefined): void {
    const response = id ? this.#responses.find(({ log }) => log.id === id) : this.#activeConversationResponse;
    if (id && !response) throw new ProtocolError("response_cancel_not_found", `No response has id ${id}`);
    if (!response?.isActive)
      throw new ProtocolError("response_cancel_not_active", "There is no active response to cancel");
    response.cancel("client_cancelled");
  }
}
