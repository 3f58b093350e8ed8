import type { RealtimeServerEvent } from "openai/resources/realtime/realtime";
import { z } from "zod";
import type { AudioFormat } from "../../../worker/voice/audio/format.ts";

export const REALTIME_MODELS = ["gpt-realtime-2.1", "gpt-realtime-2.1-mini", "gpt-realtime-1.5"];
export const VOICES = [
  "alloy",
  "ash",
  "ballad",
  "coral",
  "echo",
  "sage",
  "shimmer",
  "verse",
  "marin",
  "cedar",
] as const;

/** Builds a strict object schema in which every field is optional. */
const partialObject = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).partial();
/** Builds a strict object schema that requires `type` and the `required` fields. */
const typedObject = <Type extends string, Required extends z.ZodRawShape, Optional extends z.ZodRawShape>(
  type: Type,
  required: Required,
  optional: Optional,
) => z.strictObject({ ...partialObject(optional).shape, ...required, type: z.literal(type) });

const id = z.string().min(1).max(32);
const format = z.discriminatedUnion("type", [
  typedObject("audio/pcm", { rate: z.literal(24000) }, {}),
  typedObject("audio/pcmu", {}, {}),
  typedObject("audio/pcma", {}, {}),
]);
const voice = z.union([z.enum(VOICES), z.strictObject({ id: z.string() })]);
const responseFlags = { create_response: z.boolean(), interrupt_response: z.boolean() };
const turnDetection = z.discriminatedUnion("type", [
  typedObject(
    "server_vad",
    {},
    {
      ...responseFlags,
      threshold: z.number().min(0).max(1),
      prefix_padding_ms: z.int().min(0),
      silence_duration_ms: z.int().min(0),
      idle_timeout_ms: z.int().nullable(),
    },
  ),
  typedObject("semantic_vad", {}, { ...responseFlags, eagerness: z.enum(["low", "medium", "high", "auto"]) }),
]);
export const keywordsSchema = z.array(z.string().regex(/^[^<>\r\n]+$/));
const transcription = partialObject({
  model: z.enum(["gpt-transcribe", "gpt-live-transcribe", "gpt-realtime-whisper"]),
  language: z.string(),
  languages: z.array(z.string()),
  keywords: keywordsSchema,
  prompt: z.string(),
}).refine((value) => !(value.language && value.languages), "language and languages are mutually exclusive");

const functionName = z.string().regex(/^[\w-]{1,64}$/);
const generation = {
  instructions: z.string(),
  output_modalities: z.tuple([z.enum(["audio", "text"])]),
  tools: z.array(
    typedObject("function", { name: functionName }, { description: z.string(), parameters: z.looseObject({}) }),
  ),
  tool_choice: z.union([z.enum(["auto", "none", "required"]), typedObject("function", { name: functionName }, {})]),
  max_output_tokens: z.union([z.int().min(1).max(4096), z.literal("inf")]),
  reasoning: partialObject({ effort: z.enum(["minimal", "low", "medium", "high", "xhigh"]) }),
  parallel_tool_calls: z.boolean(),
};

const session = typedObject(
  "realtime",
  {},
  {
    ...generation,
    model: z.string(),
    tracing: z.unknown(),
    include: z.array(z.string()),
    truncation: z.union([z.enum(["auto", "disabled"]), z.looseObject({ type: z.literal("retention_ratio") })]),
    audio: partialObject({
      input: partialObject({
        format,
        transcription: transcription.nullable(),
        turn_detection: turnDetection.nullable(),
        noise_reduction: partialObject({ type: z.enum(["near_field", "far_field"]), strength: z.number() }).nullable(),
      }),
      output: partialObject({ format, voice, speed: z.number().min(0.25).max(1.5) }),
    }),
  },
);

const commonItemFields = {
  id,
  object: z.literal("realtime.item"),
  status: z.enum(["completed", "incomplete", "in_progress"]),
};
const part = z.discriminatedUnion("type", [
  typedObject("input_text", { text: z.string() }, {}),
  typedObject("output_text", { text: z.string() }, {}),
  typedObject("input_audio", { audio: z.base64() }, { transcript: z.string() }),
  typedObject("output_audio", {}, { audio: z.string(), transcript: z.string() }),
]);
const items = [
  typedObject("message", { role: z.enum(["user", "assistant", "system"]), content: z.array(part) }, commonItemFields),
  typedObject("function_call", { name: functionName, arguments: z.string(), call_id: id }, commonItemFields),
  typedObject("function_call_output", { call_id: id, output: z.string() }, commonItemFields),
] as const;
const item = z.discriminatedUnion("type", items);

const response = partialObject({
  ...generation,
  conversation: z.enum(["auto", "none"]),
  audio: partialObject({ output: partialObject({ format, voice }) }),
  input: z.array(z.discriminatedUnion("type", [...items, typedObject("item_reference", { id: z.string() }, {})])),
  metadata: z
    .record(z.string().max(64), z.string().max(512))
    .refine((pairs) => Object.keys(pairs).length <= 16, "At most 16 pairs")
    .nullable(),
});

const event = { event_id: z.string().max(512) };
const itemId = { item_id: z.string() };
const clientEvent = z.discriminatedUnion("type", [
  typedObject("session.update", { session }, event),
  typedObject("input_audio_buffer.append", { audio: z.base64().max(15 * 2 ** 20) }, event),
  typedObject("input_audio_buffer.commit", {}, event),
  typedObject("input_audio_buffer.clear", {}, event),
  typedObject("conversation.item.create", { item }, { ...event, previous_item_id: z.string().nullable() }),
  typedObject("conversation.item.delete", itemId, event),
  typedObject("conversation.item.retrieve", itemId, event),
  typedObject(
    "conversation.item.truncate",
    { ...itemId, content_index: z.literal(0), audio_end_ms: z.int().min(0) },
    event,
  ),
  typedObject("response.create", {}, { ...event, response }),
  typedObject("response.cancel", {}, { ...event, response_id: z.string() }),
]);

const transcriptionInput = partialObject({
  format,
  /** `gpt-live-transcribe` has no VAD. */
  turn_detection: z.null(),
  transcription: z.strictObject({
    model: z.literal("gpt-live-transcribe"),
    languages: z.array(z.string().regex(/^[a-z]{2,3}$/)).optional(),
    keywords: keywordsSchema.optional(),
    prompt: z.string().optional(),
    delay: z.enum(["minimal", "low", "medium", "high", "xhigh"]).optional(),
  }),
});
export const transcriptionEventSchema = z.discriminatedUnion("type", [
  typedObject(
    "session.update",
    { session: typedObject("transcription", {}, { audio: partialObject({ input: transcriptionInput }) }) },
    event,
  ),
  typedObject("input_audio_buffer.append", { audio: z.base64().max(15 * 2 ** 20) }, event),
  typedObject("input_audio_buffer.commit", {}, event),
  typedObject("input_audio_buffer.clear", {}, event),
]);

export type TranscriptionInput = z.infer<typeof transcriptionInput>;
export type TranscriptionEvent = z.infer<typeof transcriptionEventSchema>;
export type ClientEvent = z.infer<typeof clientEvent>;
export type SessionSettings = z.infer<typeof session>;
export type ResponseSettings = z.infer<typeof response>;
export type InputItem = z.infer<typeof item>;
type WithoutId<Event> = Event extends unknown ? Omit<Event, "event_id"> : never;
export type Emit = (event: WithoutId<RealtimeServerEvent>) => void;

/** A client protocol violation, reported as an `error` event. The socket stays open. */
export class ProtocolError extends Error {
  readonly code: string;
  readonly param?: string;

  constructor(code: string, message: string, param?: string) {
    super(message);
    this.code = code;
    this.param = param;
  }
}

export function parseClientEvent(value: unknown): ClientEvent {
  return parseInput(clientEvent, value);
}

export function parseInput<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const issue = result.error.issues[0]!;
  const param = [...issue.path, ...(issue.code === "unrecognized_keys" ? [issue.keys[0]] : [])].join(".");
  if (issue.code === "unrecognized_keys")
    throw new ProtocolError("unknown_parameter", `Unknown parameter: ${param}`, param);
  if (param === "type" || !param)
    throw new ProtocolError("invalid_event", "The event's type is missing or unknown", "type");
  const code = issue.input === undefined ? "missing_required_parameter" : "invalid_value";
  throw new ProtocolError(code, `${param}: ${issue.message}`, param);
}

export function toAudioFormat(value: z.infer<typeof format> | undefined): AudioFormat {
  if (!value || value.type === "audio/pcm") return { encoding: "pcm16", rate: 24000 };
  return { encoding: value.type === "audio/pcmu" ? "mulaw" : "alaw", rate: 8000 };
}

let idCount = 0;

export function generateId(prefix: string): string {
  return `${prefix}_${(++idCount).toString(36).padStart(12, "0")}`;
}
