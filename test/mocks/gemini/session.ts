import type { WebSocket } from "ws";
import { createInputDecoder, joinSamples, SAMPLES_PER_MS } from "../audio/dsp.ts";
import { transcribeResampledAudio } from "../audio/mock-stt.ts";
import { sleepUntil } from "../latency.ts";
import type { ContextItem } from "../llm/types.ts";
import {
  getContentText,
  type LiveMessage,
  liveMessageSchema,
  ProtocolError,
  parseMessage,
  type Setup,
  toContextItem,
} from "./protocol.ts";
import { type ServerMessage, streamResponseMessages } from "./response.ts";
import type { GeminiMockState, Generation } from "./state.ts";

const LIFETIME_MS = 600_000;
const WARNING_MS = 60_000;
const IDLE_TIMEOUT_MS = 150;

/** One Live connection. Its history is append-only and includes all output sent, whether or not it was played. */
export class LiveSession {
  wasWarned = false;
  readonly #socket: WebSocket;
  readonly #state: GeminiMockState;
  readonly #key: { value: string; isValid: boolean };
  readonly #context: ContextItem[] = [];
  readonly #pendingCallIds = new Set<string>();
  readonly #decodeAudio = createInputDecoder({ encoding: "pcm16", rate: 16000 });
  #setup?: Setup;
  #isReady = false;
  #isAwaitingHistory = false;
  #activity?: Int16Array[];
  #transcript = "";
  #audioMsIn = 0;
  #activeGeneration?: Generation;
  #ageMs = 0;

  constructor(socket: WebSocket, state: GeminiMockState, key: { value: string; isValid: boolean }) {
    this.#socket = socket;
    this.#state = state;
    this.#key = key;
    socket.on("message", (data) => {
      try {
        if (this.isOpen) this.#handleMessage(parseMessage(liveMessageSchema, String(data)));
      } catch (error) {
        if (!(error instanceof ProtocolError)) throw error;
        state.protocolErrors.push(error.message);
        socket.close(1007, error.message.slice(0, 120));
      }
    });
    if (state.behavior.idleConnections === "closed") {
      setTimeout(() => this.#setup ?? socket.close(1008, "No setup was sent"), IDLE_TIMEOUT_MS).unref();
    }
  }

  get isOpen(): boolean {
    return this.#socket.readyState === this.#socket.OPEN;
  }

  drop(): void {
    this.#socket.terminate();
  }

  /** Advances the session clock by `ms`. Sends `goAway` at 9 minutes and closes the socket at 10. */
  advanceClock(ms: number): void {
    this.#ageMs += ms;
    if (this.#ageMs >= LIFETIME_MS) this.#socket.close(1011, "The connection has reached its time limit");
    else if (this.#ageMs >= LIFETIME_MS - WARNING_MS && !this.wasWarned && this.isOpen) this.#sendGoAway();
  }

  #sendGoAway(): void {
    this.wasWarned = true;
    this.#sendMessage({ goAway: { timeLeft: `${WARNING_MS / 1000}s` } });
  }

  #handleMessage({ setup, clientContent, realtimeInput, toolResponse, contextUpdate }: LiveMessage): void {
    if (setup) return void this.#handleSetup(setup);
    if (!this.#setup || !this.#isReady) throw new ProtocolError("Send setup first, and wait for setupComplete");
    if (realtimeInput) this.#handleRealtimeInput(realtimeInput);
    if (contextUpdate) {
      const { contextUpdate: updateMode } = this.#state.behavior;
      if (updateMode === "refused") this.#socket.close(1007, 'Unknown name "contextUpdate": Cannot find field.');
      if (updateMode !== "honoured") return;
      this.#setup.systemInstruction = contextUpdate.systemInstruction ?? this.#setup.systemInstruction;
      if (contextUpdate.tools) this.#setup.tools = contextUpdate.tools.tools;
    }
    if (clientContent) {
      this.#interruptGeneration();
      this.#context.push(...(clientContent.turns ?? []).map((turn) => toContextItem(turn.role, getContentText(turn))));
      if (!clientContent.turnComplete) return;
      if (this.#isAwaitingHistory) this.#isAwaitingHistory = false;
      else void this.#generateResponse();
    }
    for (const { id, response } of toolResponse?.functionResponses ?? []) {
      if (!this.#pendingCallIds.delete(id)) throw new ProtocolError(`No function call has the id ${id}`);
      this.#context.push({ role: "result", text: JSON.stringify(response) });
      if (!this.#pendingCallIds.size) void this.#generateResponse();
    }
  }

  /** Handles the `setup` message after one round trip, approximated by the `cancel` delay. */
  #handleSetup(setup: Setup): void {
    if (this.#setup) throw new ProtocolError("setup may be sent only once");
    if (!this.#key.isValid) return void this.#socket.close(1007, `API key not valid: ${this.#key.value}`);
    this.#setup = setup;
    this.#isAwaitingHistory = setup.historyConfig?.initialHistoryInClientContent ?? false;
    void sleepUntil(this.#state.latency.computeDeadline("cancel")).then(() => {
      this.#isReady = true;
      this.#sendMessage({ setupComplete: {} });
    });
  }

  #handleRealtimeInput({ activityStart, audio, activityEnd }: NonNullable<LiveMessage["realtimeInput"]>): void {
    if (this.#isAwaitingHistory) throw new ProtocolError("The initial history is not complete");
    if (!this.#setup?.realtimeInputConfig?.automaticActivityDetection?.disabled) {
      throw new ProtocolError("Manual activity signals require automaticActivityDetection.disabled");
    }
    if (activityStart) {
      if (this.#activity) throw new ProtocolError("An activity is already open");
      this.#interruptGeneration();
      this.#activity = [];
      this.#transcript = "";
    }
    if (audio) this.#activity?.push(this.#decodeAudio(Buffer.from(audio.data, "base64")));
    const isEager = this.#state.behavior.inputTranscripts === "before-end";
    if (this.#setup.inputAudioTranscription && (activityEnd || isEager)) this.#sendTranscript();
    if (!activityEnd) return;
    if (!this.#activity) throw new ProtocolError("No activity is open");
    const samples = joinSamples(this.#activity);
    this.#activity = undefined;
    this.#audioMsIn += samples.length / SAMPLES_PER_MS;
    this.#context.push({ role: "user", text: transcribeResampledAudio(samples), isAudio: true });
    void this.#generateResponse();
  }

  #sendTranscript(): void {
    const transcript = transcribeResampledAudio(joinSamples(this.#activity ?? []));
    const text = transcript.slice(this.#transcript.length);
    this.#transcript = transcript;
    if (text) this.#sendMessage({ serverContent: { inputTranscription: { text } } });
  }

  #interruptGeneration(): void {
    if (!this.#activeGeneration) return;
    this.#activeGeneration = undefined;
    this.#sendMessage({ serverContent: { interrupted: true } });
    this.#sendMessage({ serverContent: { turnComplete: true } });
  }

  async #generateResponse(): Promise<void> {
    const { model, systemInstruction, tools = [], outputAudioTranscription } = this.#setup!;
    const { faults, generations } = this.#state;
    const definitions = tools
      .flatMap((tool) => tool.functionDeclarations)
      .map(({ name, description, parametersJsonSchema: parameters }) => ({ name, description, parameters }));
    const generation: Generation = {
      apiKey: this.#key.value,
      model: model.replace("models/", ""),
      prompt: {
        instructions: getContentText(systemInstruction),
        context: structuredClone(this.#context),
        tools: definitions,
      },
      audioMsIn: this.#audioMsIn,
      audioMsOut: 0,
      textOut: "",
    };
    generations.push(generation);
    this.#activeGeneration = generation;
    const assistantItem = { role: "assistant" as const, text: "" };
    for await (const message of streamResponseMessages(this.#state, generation)) {
      if (this.#activeGeneration !== generation || !this.isOpen) return;
      const { modelTurn, outputTranscription } = message.serverContent ?? {};
      if (outputTranscription && !assistantItem.text) this.#context.push(assistantItem);
      assistantItem.text += outputTranscription?.text ?? "";
      for (const { id = "", name = "", args } of message.toolCall?.functionCalls ?? []) {
        this.#pendingCallIds.add(id);
        this.#context.push({ role: "call", name, arguments: JSON.stringify(args) });
      }
      if (outputAudioTranscription || !outputTranscription) this.#sendMessage(message);
      if (modelTurn && faults.shouldTrigger("go-away")) this.#sendGoAway();
      if (modelTurn && faults.shouldTrigger("drop")) this.drop();
    }
    if (this.#activeGeneration === generation) this.#activeGeneration = undefined;
  }

  #sendMessage(message: ServerMessage): void {
    if (this.isOpen) this.#socket.send(JSON.stringify(message), { binary: this.#state.behavior.frames === "binary" });
  }
}
