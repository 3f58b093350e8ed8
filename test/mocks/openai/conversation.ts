import type { ConversationItem } from "openai/resources/realtime/realtime";
import type { AudioFormat } from "../../../worker/voice/audio/format.ts";
import { createInputDecoder, SAMPLES_PER_MS } from "../audio/dsp.ts";
import { transcribeAudio } from "../audio/mock-stt.ts";
import type { ContextItem } from "../llm/types.ts";
import { AUDIO_MS_PER_TOKEN, type Segment, splitTextSegments } from "./billing.ts";
import { type Emit, generateId, type InputItem, ProtocolError, type ResponseSettings } from "./protocol.ts";

export interface Item {
  wire: ConversationItem & { id: string };
  /** The item's representation in the model's context. */
  contextItem: ContextItem;
  audioMs?: number;
  /** Returns the transcript of the first `ms` of assistant audio. Undefined until the response is done. */
  getTranscriptPrefix?(ms: number): string;
}

export function createUserAudioItem(id: string, samples: Int16Array): Item {
  // The API sends `null` here. The SDK's types omit it, but the Agents SDK requires it.
  const content = [{ type: "input_audio" as const, transcript: null as unknown as string }];
  return {
    wire: { id, object: "realtime.item", type: "message", role: "user", status: "completed", content },
    contextItem: { role: "user", text: transcribeAudio(samples), isAudio: true },
    audioMs: samples.length / SAMPLES_PER_MS,
  };
}

export function toCacheSegments({ wire, contextItem, audioMs }: Item): Segment[] {
  if (audioMs === undefined) return splitTextSegments(Object.values(contextItem).join(" "));
  const audio = Math.ceil(audioMs / AUDIO_MS_PER_TOKEN[contextItem.role === "user" ? "user" : "assistant"]);
  return [{ content: `${wire.id} ${audioMs}`, text: 0, audio }];
}

/** One connection's items. */
export class Conversation {
  readonly items: Item[] = [];
  /** Out-of-band output can be retrieved and referenced, but is not in the conversation. */
  readonly outOfBandItems: Item[] = [];
  readonly #emit: Emit;

  constructor(emit: Emit) {
    this.#emit = emit;
  }

  get lastId(): string | null {
    return this.items.at(-1)?.wire.id ?? null;
  }

  create(inputItem: InputItem, previousId: string | null | undefined, format: AudioFormat): void {
    if (inputItem.id && this.#findItem(inputItem.id)) {
      throw new ProtocolError("item_create_duplicate_item_id", `An item with id ${inputItem.id} already exists`);
    }
    const previousIndex = previousId
      ? this.items.findIndex(({ wire }) => wire.id === previousId)
      : this.items.length - 1;
    if (previousIndex < 0 && previousId && previousId !== "root") {
      throw new ProtocolError("item_create_invalid_previous_item_id", `No item has id ${previousId}`);
    }
    this.add(createItem(inputItem, this.items, format), previousIndex + 1);
  }

  add(item: Item, index = this.items.length): void {
    const previous_item_id = this.items[index - 1]?.wire.id ?? null;
    this.items.splice(index, 0, item);
    this.#emit({ type: "conversation.item.added", previous_item_id, item: item.wire });
    if ("status" in item.wire && item.wire.status === "in_progress") return;
    this.#emit({ type: "conversation.item.done", previous_item_id, item: item.wire });
  }

  delete(id: string): void {
    const index = this.items.findIndex(({ wire }) => wire.id === id);
    if (index < 0) throw new ProtocolError("item_delete_invalid_item_id", `No item of the conversation has id ${id}`);
    this.items.splice(index, 1);
    this.#emit({ type: "conversation.item.deleted", item_id: id });
  }

  retrieve(id: string): void {
    const item = this.#findItem(id);
    if (!item) throw new ProtocolError("item_retrieve_invalid_item_id", `No item has id ${id}`);
    this.#emit({ type: "conversation.item.retrieved", item: item.wire });
  }

  /** Before `response.done`, truncates only the audio. The full transcript stays in the model's context. */
  truncate(id: string, endMs: number): void {
    const item = this.items.find(({ wire }) => wire.id === id);
    if (!item) throw new ProtocolError("item_truncate_invalid_item_id", `No item of the conversation has id ${id}`);
    if (item.contextItem.role !== "assistant" || item.audioMs === undefined) {
      throw new ProtocolError("unsupported_content_type", "Only assistant audio can be truncated");
    }
    if (endMs > item.audioMs) {
      throw new ProtocolError("invalid_value", `Audio of ${item.audioMs} ms is already shorter than ${endMs} ms`);
    }
    item.audioMs = endMs;
    if (item.getTranscriptPrefix) {
      item.contextItem.text = item.getTranscriptPrefix(endMs);
      Object.assign(item.wire, { content: [{ type: "output_audio", transcript: item.contextItem.text }] });
    }
    this.#emit({ type: "conversation.item.truncated", item_id: id, content_index: 0, audio_end_ms: endMs });
  }

  buildContext(input: ResponseSettings["input"], format: AudioFormat): Item[] {
    if (!input) return [...this.items];
    const context: Item[] = [];
    for (const inputItem of input) {
      const item =
        inputItem.type === "item_reference" ? this.#findItem(inputItem.id) : createItem(inputItem, context, format);
      if (!item) throw new ProtocolError("invalid_value", `No item has id ${inputItem.id}`, "response.input");
      context.push(item);
    }
    return context;
  }

  #findItem(id: string): Item | undefined {
    const hasId = ({ wire }: Item) => wire.id === id;
    return this.items.find(hasId) ?? this.outOfBandItems.find(hasId);
  }
}

function createItem(inputItem: InputItem, precedingItems: Item[], format: AudioFormat): Item {
  const id = inputItem.id ?? generateId("item");
  const wire = { ...inputItem, id, object: "realtime.item", status: "completed" } as Item["wire"];
  if (inputItem.type === "function_call") {
    return { wire, contextItem: { role: "call", name: inputItem.name, arguments: inputItem.arguments } };
  }
  if (inputItem.type === "function_call_output") {
    if (!precedingItems.some(({ wire }) => wire.type === "function_call" && wire.call_id === inputItem.call_id)) {
      throw new ProtocolError("invalid_tool_call_id", `No function call has id ${inputItem.call_id}`);
    }
    return { wire, contextItem: { role: "result", text: inputItem.output } };
  }

  const allowedTypes = { user: ["input_text", "input_audio"], system: ["input_text"], assistant: ["output_text"] };
  const invalidPart = inputItem.content.find((part) => !allowedTypes[inputItem.role].includes(part.type));
  if (invalidPart)
    throw new ProtocolError("invalid_value", `A ${inputItem.role} message cannot contain ${invalidPart.type}`);
  const audio = inputItem.content.flatMap((part) =>
    part.type === "input_audio" ? Buffer.from(part.audio, "base64") : [],
  );
  if (audio.length) return createUserAudioItem(id, createInputDecoder(format)(Buffer.concat(audio)));
  const text = inputItem.content.map((part) => ("text" in part ? part.text : "")).join(" ");
  return { wire, contextItem: { role: inputItem.role, text } };
}
