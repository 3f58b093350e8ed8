import { z } from "zod";
import { type BatchTranscription, transcribeWav } from "../audio/wav-transcription.ts";
import { parseInput } from "../openai/protocol.ts";

const WHISPER_MODEL = "@cf/openai/whisper-large-v3-turbo";

export const BATCH_STT_PATHS = [`/workers-ai/run/${WHISPER_MODEL}`, "/deepgram/v1/listen"];

const languageSchema = z.string().regex(/^[a-z]{2,3}$/);
const flagSchema = z.enum(["true", "false"]).optional();
const whisperSchema = z.strictObject({
  audio: z.base64(),
  language: languageSchema.optional(),
  initial_prompt: z.string().min(1).optional(),
  vad_filter: z.boolean().optional(),
  condition_on_previous_text: z.boolean().optional(),
});
const novaQuerySchema = z.strictObject({
  model: z.literal("nova-3"),
  language: languageSchema.optional(),
  detect_language: flagSchema,
  punctuate: flagSchema,
  filler_words: flagSchema,
  keyterm: z.union([z.string().min(1), z.array(z.string().min(1)).max(100)]).optional(),
});

interface BatchResult {
  transcription: Omit<BatchTranscription, "account">;
  responseBody: object;
}

/**
 * Mocks batch transcription by Whisper (Workers AI REST API) and Nova-3 (Deepgram). `path` is one of `BATCH_STT_PATHS`.
 */
export function transcribeBatch(path: string, query: object, body: Buffer, json: unknown): BatchResult {
  if (path.endsWith(WHISPER_MODEL)) {
    const { audio, language, initial_prompt: prompt } = parseInput(whisperSchema, json);
    const { text, seconds } = transcribeWav(Buffer.from(audio, "base64"));
    return {
      transcription: { model: WHISPER_MODEL, language, keywords: prompt?.split(", ") ?? [], text, seconds },
      responseBody: { success: true, errors: [], result: { text, transcription_info: { duration: seconds } } },
    };
  }
  const { model, language, keyterm = [] } = parseInput(novaQuerySchema, query);
  const { text, seconds } = transcribeWav(body);
  return {
    transcription: { model, language, keywords: [keyterm].flat(), text, seconds },
    responseBody: {
      metadata: { duration: seconds },
      results: { channels: [{ alternatives: [{ transcript: text }] }] },
    },
  };
}
