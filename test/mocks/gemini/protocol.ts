import { z } from "zod";
import type { AudioFormat } from "../../../worker/voice/audio/format.ts";
import type { ContextItem } from "../llm/types.ts";

export const LIVE_PATH = /^\/ws\/google\.ai\.generativelanguage\.v1(beta)?\.GenerativeService\.BidiGenerateContent$/;
const LIVE_MODELS = ["gemini-3.8-live", "gemini-3.8-live-extended-thinking", "gemini-3.1-flash-live-preview"];
export const TEXT_MODELS = ["gemini-3.5-flash-lite", "gemini-flash-lite-latest", "gemini-3.8-flash"];
export const VOICES = ["Kore", "Puck", "Charon", "Fenrir", "Aoede", "Leda", "Orus", "Zephyr", "Despina"] as const;

/** Builds a strict object schema in which every field is optional. */
const partialObject = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).partial();

const text = z.strictObject({ text: z.string().min(1) });
const role = z.enum(["user", "model"]);
const instruction = z.strictObject({ role: role.optional(), parts: z.array(text).min(1) });
const declaration = partialObject({
  description: z.string(),
  behavior: z.enum(["BLOCKING", "NON_BLOCKING"]),
  parameters: z.looseObject({}),
  parametersJsonSchema: z.looseObject({ type: z.literal("object") }),
}).extend({ name: z.string().regex(/^[a-zA-Z_][\w.:-]{0,127}$/) });
const tools = z.array(z.strictObject({ functionDeclarations: z.array(declaration).min(1) }));
const transcription = partialObject({ languageCodes: z.array(z.string()) });

const setup = partialObject({
  systemInstruction: instruction,
  tools,
  realtimeInputConfig: partialObject({
    automaticActivityDetection: partialObject({ disabled: z.boolean(), silenceDurationMs: z.int() }),
  }),
  inputAudioTranscription: transcription,
  outputAudioTranscription: transcription,
  historyConfig: partialObject({ initialHistoryInClientContent: z.boolean() }),
  contextWindowCompression: partialObject({ slidingWindow: partialObject({}) }),
}).extend({
  model: z.enum(LIVE_MODELS.map((name) => `models/${name}`)),
  generationConfig: z.strictObject({
    responseModalities: z.tuple([z.literal("AUDIO")]),
    speechConfig: partialObject({
      voiceConfig: partialObject({ prebuiltVoiceConfig: z.strictObject({ voiceName: z.enum(VOICES) }) }),
    }).optional(),
  }),
});

export const liveMessageSchema = partialObject({
  setup,
  clientContent: partialObject({
    turns: z.array(z.strictObject({ role, parts: z.array(text).min(1) })),
    turnComplete: z.boolean(),
  }),
  realtimeInput: partialObject({
    audio: z.strictObject({ data: z.base64(), mimeType: z.literal("audio/pcm;rate=16000") }),
    activityStart: partialObject({}),
    activityEnd: partialObject({}),
  }),
  toolResponse: z.strictObject({
    functionResponses: z.array(z.strictObject({ id: z.string(), name: z.string(), response: z.looseObject({}) })),
  }),
  contextUpdate: partialObject({ systemInstruction: instruction, tools: partialObject({ tools }) }),
}).refine((message) => Object.keys(message).length === 1, "A message has exactly one field");

const wavPart = z.strictObject({ inlineData: z.strictObject({ mimeType: z.literal("audio/wav"), data: z.base64() }) });

export const generateRequestSchema = z.strictObject({
  systemInstruction: instruction.optional(),
  contents: z
    .array(z.strictObject({ role, parts: z.array(z.union([text, wavPart])).min(1) }))
    .refine(
      (turns) => turns[0]?.role === "user" && turns.at(-1)?.role === "user",
      "contents must start and end with a user turn",
    ),
  generationConfig: partialObject({
    responseMimeType: z.literal("application/json"),
    responseJsonSchema: z
      .looseObject({})
      .refine((schema) => !/"enum":\[[^\]]*\bnull\]/.test(JSON.stringify(schema)), "An enum cannot contain null"),
    thinkingConfig: z.looseObject({}),
  }).optional(),
});

export type LiveMessage = z.infer<typeof liveMessageSchema>;
export type Setup = z.infer<typeof setup>;

export class ProtocolError extends Error {}

export function parseMessage<Value>(schema: z.ZodType<Value>, json: string): Value {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    throw new ProtocolError("Invalid JSON payload received");
  }
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new ProtocolError(`Invalid argument at ${issue?.path.join(".")}: ${issue?.message}`);
}

export function getContentText(content: { parts: { text: string }[] } | undefined): string {
  return content?.parts.map((part) => part.text).join("\n") ?? "";
}

/** Classifies a text turn as user input, a system note or a serialized tool result. */
export function toContextItem(speaker: "user" | "model", words: string): ContextItem {
  if (speaker === "model") return { role: "assistant", text: words };
  if (!words.startsWith("(Not the caller.")) return { role: "user", text: words };
  const result = words.match(/ returned: (.*)\)$/s)?.[1];
  return result === undefined ? { role: "system", text: words } : { role: "result", text: result };
}

export function parseWav(data: string): { audio: Uint8Array; format: AudioFormat } {
  const file = Buffer.from(data, "base64");
  const hasValidLengths =
    file.length > 44 && file.readUInt32LE(4) === file.length - 8 && file.readUInt32LE(40) === file.length - 44;
  if (!hasValidLengths || file.readUInt16LE(22) !== 1 || file.readUInt32LE(24) !== 16000)
    throw new ProtocolError("inlineData is not a complete mono 16 kHz WAV file");
  return { audio: file.subarray(44), format: { encoding: "pcm16", rate: 16000 } };
}
