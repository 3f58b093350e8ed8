import type { RealtimeResponse, RealtimeResponseStatus } from "openai/resources/realtime/realtime";
import { encodeFromPcm } from "../../../worker/voice/audio/codec.ts";
import type { AudioFormat } from "../../../worker/voice/audio/format.ts";
import { SAMPLES_PER_MS } from "../audio/dsp.ts";
import { transcribeAudio } from "../audio/mock-stt.ts";
import { synthesizeTones } from "../audio/tones.ts";
import { sleepUntil } from "../latency.ts";
import { getVerbatimLine, type LlmResponse, type Prompt } from "../llm/types.ts";
import { AUDIO_MS_PER_TOKEN, buildUsage, countTextTokens, type PrefixCache, splitTextSegments } from "./billing.ts";
import { type Conversation, type Item, toCacheSegments } from "./conversation.ts";
import { type Emit, generateId, type ResponseSettings } from "./protocol.ts";
import type { LoggedResponse, OpenAiMockState } from "./provider.ts";

const CHUNK_MS = 200;
/** Tokens per minute on the lowest usage tier. */
const TOKEN_RATE_LIMIT = 200_000;
/** Fraction of the `cancel` delay during which output continues (150 ms of 190 ms). */
const LATE_OUTPUT_RATIO = 0.8;

export interface ResponseRunOptions {
  provider: OpenAiMockState;
  conversation: Conversation;
  emit: Emit;
  connection: { id: string; apiKey: string; model: string; drop(): void; sendRaw(frame: string): void };
  /** The session settings merged with the response's overrides. */
  settings: ResponseSettings;
  format: AudioFormat;
  context: Item[];
}

/** One response, from `response.created` to `response.done`. Its context is fixed when it is created. */
export class ResponseRun {
  readonly log: LoggedResponse;
  readonly #options: ResponseRunOptions;
  readonly #output: Item[] = [];
  readonly #outputTokens = { text: 0, audio: 0 };
  readonly #input: ReturnType<PrefixCache["read"]>;
  readonly #stopped = Promise.withResolvers<undefined>();
  #cancellation?: { reason: "client_cancelled" | "turn_detected"; doneAt: number };
  #isStopped = false;

  constructor(options: ResponseRunOptions) {
    const { provider, connection, settings, context } = options;
    this.#options = options;
    this.log = {
      id: generateId("resp"),
      apiKey: connection.apiKey,
      model: connection.model,
      sessionId: connection.id,
      modality: settings.output_modalities?.[0] ?? "audio",
      isOutOfBand: settings.conversation === "none",
      metadata: settings.metadata,
      prompt: buildPrompt(settings, context),
      status: "in_progress",
      createdAt: performance.now(),
    };
    const tools = settings.tools?.length ? JSON.stringify(settings.tools) : "";
    // Scripted calls repeat verbatim and real calls do not, so history is cached per connection.
    const history = [{ content: connection.id, text: 0, audio: 0 }, ...context.flatMap(toCacheSegments)];
    const segments = [...splitTextSegments((settings.instructions ?? "") + tools), ...history];
    this.#input = provider.cache.read(connection.apiKey + connection.model, segments);
    provider.responses.push(this.log);
    void this.#runResponse();
  }

  get isActive(): boolean {
    return this.log.status === "in_progress";
  }

  cancel(reason: "client_cancelled" | "turn_detected"): void {
    if (this.#cancellation || !this.isActive) return;
    const now = performance.now();
    const ms = this.#options.provider.latency.sampleDelay("cancel");
    this.#cancellation = { reason, doneAt: now + ms };
    void sleepUntil(now + ms * LATE_OUTPUT_RATIO).then(() => {
      this.#isStopped = true;
      this.#stopped.resolve(undefined);
    });
  }

  async #runResponse(): Promise<void> {
    this.#options.emit({ type: "response.created", response: this.#buildWireResponse() });
    const remaining = this.#options.provider.faults.shouldTrigger("low-rate-limit") ? 5_000 : TOKEN_RATE_LIMIT - 5_000;
    const rate_limits = [{ name: "tokens" as const, limit: TOKEN_RATE_LIMIT, remaining, reset_seconds: 30 }];
    this.#options.emit({ type: "rate_limits.updated", rate_limits });
    let details = await this.#generateOutput();
    if (this.#cancellation) {
      await sleepUntil(this.#cancellation.doneAt);
      details = { type: "cancelled", reason: this.#cancellation.reason };
    }
    const { input, cached } = this.#input;
    const usage = buildUsage(input, cached, this.#outputTokens);
    Object.assign(this.log, { status: details?.type ?? "completed", usage, doneAt: performance.now() });
    for (const item of this.#output) item.getTranscriptPrefix = this.#getTranscriptPrefix;
    this.#options.emit({
      type: "response.done",
      response: { ...this.#buildWireResponse(), status_details: details, usage },
    });
  }

  /** Returns the status details if the response did not complete. */
  async #generateOutput(): Promise<RealtimeResponseStatus | undefined> {
    const { faults, llm, latency } = this.#options.provider;
    const { log } = this;
    if (faults.shouldTrigger("hang-response")) return this.#stopped.promise;
    if (faults.shouldTrigger("failed-response")) return createFailureStatus("server_error", "server_error");
    if (faults.shouldTrigger("insufficient-quota"))
      return createFailureStatus("insufficient_quota", "insufficient_quota");
    if (faults.shouldTrigger("rate-limit-response")) {
      return createFailureStatus("tokens", "rate_limit_exceeded", "Rate limit reached. Please try again in 150ms.");
    }
    if (log.modality === "audio" && faults.shouldTrigger("incomplete-response")) {
      return { type: "incomplete", reason: "max_output_tokens" };
    }

    let llmResponse = await Promise.race([llm.generateResponse(log.prompt), this.#stopped.promise]);
    if (!llmResponse) return undefined;
    if (getVerbatimLine(log.prompt) && faults.shouldTrigger("reworded-line"))
      llmResponse = { text: "Sure, here is the gist of it." };
    log.answer = llmResponse;
    const hasAssistantText = log.prompt.context.some((item) => item.role === "assistant" && !item.isAudio);
    const isAudio = log.modality === "audio" && !(hasAssistantText && faults.shouldTrigger("text-only-response"));
    const isSpoken = isAudio && Boolean(llmResponse.text);
    await this.#sleepUntil(log.createdAt + latency.sampleDelay(isSpoken ? "firstAudio" : "textResponse"));
    if (this.#isStopped) return undefined;
    this.#input.storePrefixes();
    log.firstOutputAt = performance.now();

    if (llmResponse.text) await (isSpoken ? this.#streamAudio(llmResponse.text) : this.#streamText(llmResponse.text));
    if (this.#isOverLimit()) return { type: "incomplete", reason: "max_output_tokens" };
    for (const call of llmResponse.calls ?? []) if (!this.#isStopped) this.#streamToolCall(call);
    return undefined;
  }

  /** Streams the audio for `text`. Transcript deltas precede their audio and have no timestamps. */
  async #streamAudio(text: string): Promise<void> {
    const { provider, format, emit } = this.#options;
    const { item, about: eventFields } = this.#openMessage("audio");
    const samples = synthesizeTones(text, provider.msPerCharacter, format.rate);
    const chunkLength = (CHUNK_MS * format.rate) / 1000;
    const words = text.match(/\s*\S+/g) ?? [];
    const wordsPerChunk = Math.ceil((words.length * chunkLength) / samples.length);
    let transcript = "";
    let deadline = performance.now();
    item.audioMs = 0;
    for (let offset = 0; offset < samples.length && !this.#isStopped && !this.#isOverLimit(); offset += chunkLength) {
      const delta = words.splice(0, wordsPerChunk).join("");
      transcript += delta;
      if (delta) emit({ type: "response.output_audio_transcript.delta", ...eventFields, delta });
      const part = samples.subarray(offset, offset + chunkLength);
      const audio = Buffer.from(encodeFromPcm(part, format.encoding)).toString("base64");
      emit({ type: "response.output_audio.delta", ...eventFields, delta: audio });
      const ms = (1000 * part.length) / format.rate;
      item.audioMs += ms;
      this.#outputTokens.audio += Math.ceil(ms / AUDIO_MS_PER_TOKEN.assistant);
      if (offset === 0) this.#applyStreamFaults();
      deadline += provider.latency.sampleDelay("nextAudio");
      if (offset + chunkLength < samples.length) await this.#sleepUntil(deadline);
    }
    emit({ type: "response.output_audio.done", ...eventFields });
    emit({ type: "response.output_audio_transcript.done", ...eventFields, transcript });
    emit({ type: "response.content_part.done", ...eventFields, part: { type: "audio", transcript } });
    this.#closeItem(item, transcript, { content: [{ type: "output_audio", transcript }] });
  }

  #streamText(text: string): void {
    const { emit } = this.#options;
    const { item, about: eventFields } = this.#openMessage("text");
    for (const delta of text.match(/\s*\S+/g) ?? [])
      emit({ type: "response.output_text.delta", ...eventFields, delta });
    this.#applyStreamFaults();
    emit({ type: "response.output_text.done", ...eventFields, text });
    emit({ type: "response.content_part.done", ...eventFields, part: { type: "text", text } });
    this.#closeItem(item, text, { content: [{ type: "output_text", text }] });
  }

  #streamToolCall({ name, arguments: args }: NonNullable<LlmResponse["calls"]>[number]): void {
    const { emit } = this.#options;
    const json = typeof args === "string" ? args : JSON.stringify(args);
    const call_id = generateId("call");
    const item: Item = {
      wire: { id: generateId("item"), type: "function_call", status: "in_progress", name, call_id, arguments: "" },
      contextItem: { role: "call", name, arguments: json },
    };
    const eventFields = { ...this.#openItem(item), call_id };
    emit({ type: "response.function_call_arguments.delta", ...eventFields, delta: json });
    this.#applyStreamFaults();
    emit({ type: "response.function_call_arguments.done", ...eventFields, name, arguments: json });
    this.#closeItem(item, name + json, { arguments: json });
  }

  #openMessage(type: "audio" | "text") {
    const item: Item = {
      wire: { id: generateId("item"), type: "message", role: "assistant", status: "in_progress", content: [] },
      contextItem: { role: "assistant", text: "", isAudio: type === "audio" },
    };
    const eventFields = { ...this.#openItem(item), content_index: 0 };
    this.#options.emit({ type: "response.content_part.added", ...eventFields, part: { type } });
    return { item, about: eventFields };
  }

  #openItem(item: Item) {
    const { conversation, emit } = this.#options;
    const outputPosition = { response_id: this.log.id, output_index: this.#output.push(item) - 1 };
    emit({ type: "response.output_item.added", ...outputPosition, item: item.wire });
    if (this.log.isOutOfBand) conversation.outOfBandItems.push(item);
    else conversation.add(item);
    return { ...outputPosition, item_id: item.wire.id };
  }

  #closeItem(item: Item, text: string, content: object): void {
    const { emit } = this.#options;
    this.#outputTokens.text += countTextTokens(text);
    if (item.contextItem.role === "assistant") item.contextItem.text = text;
    Object.assign(item.wire, content, { status: this.#cancellation ? "incomplete" : "completed" });
    emit({ type: "conversation.item.done", item: item.wire });
    const output_index = this.#output.indexOf(item);
    emit({ type: "response.output_item.done", response_id: this.log.id, output_index, item: item.wire });
  }

  readonly #getTranscriptPrefix = (ms: number): string => {
    const samples = synthesizeTones(this.log.answer?.text ?? "", this.#options.provider.msPerCharacter);
    return transcribeAudio(samples.subarray(0, ms * SAMPLES_PER_MS));
  };

  #applyStreamFaults(): void {
    const { provider, connection } = this.#options;
    if (provider.faults.shouldTrigger("malformed-event"))
      connection.sendRaw('{"type":"response.output_audio.delta","del');
    if (provider.faults.shouldTrigger("drop")) connection.drop();
  }

  #isOverLimit(): boolean {
    const limit = this.#options.settings.max_output_tokens;
    return typeof limit === "number" && this.#outputTokens.audio + this.#outputTokens.text > limit;
  }

  #sleepUntil(deadline: number): Promise<void> {
    return Promise.race([sleepUntil(deadline), this.#stopped.promise]);
  }

  #buildWireResponse(): RealtimeResponse {
    const { id, status, metadata = null, modality } = this.log;
    const output = this.#output.map(({ wire }) => wire);
    return { id, object: "realtime.response", status, metadata, output, output_modalities: [modality] };
  }
}

function buildPrompt(
  { instructions = "", tools = [], tool_choice: choice }: ResponseSettings,
  context: Item[],
): Prompt {
  const forcedTool = typeof choice === "object" ? tools.find(({ name }) => name === choice.name) : undefined;
  return {
    instructions,
    context: context.map(({ contextItem }) => ({ ...contextItem })),
    tools: choice === "none" ? [] : tools,
    forcedTool: choice === "required" ? tools[0] : forcedTool,
  };
}

function createFailureStatus(
  type: string,
  code: string,
  message = `The response failed: ${code}`,
): RealtimeResponseStatus {
  return { type: "failed", error: { type, code, message } };
}
