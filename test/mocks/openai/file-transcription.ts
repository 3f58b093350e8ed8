import type { IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import { z } from "zod";
import { type BatchTranscription, transcribeWav } from "../audio/wav-transcription.ts";
import { keywordsSchema, ProtocolError, parseInput } from "./protocol.ts";

const formSchema = z.strictObject({
  model: z.tuple([z.literal("gpt-transcribe")]),
  file: z.tuple([z.file()]),
  "languages[]": z.array(z.string().regex(/^[a-z]{2,3}$/)).optional(),
  "keywords[]": keywordsSchema.optional(),
});

/** `POST /v1/audio/transcriptions`. */
export async function transcribeFile(request: IncomingMessage): Promise<Omit<BatchTranscription, "account">> {
  const headers = { "content-type": request.headers["content-type"] ?? "" };
  const form = await new Response(await buffer(request), { headers }).formData().catch(() => {
    throw new ProtocolError("invalid_value", "The body is not multipart/form-data");
  });
  const fields = parseInput(formSchema, Object.fromEntries([...form.keys()].map((name) => [name, form.getAll(name)])));
  return {
    model: fields.model[0],
    language: fields["languages[]"]?.[0],
    keywords: fields["keywords[]"] ?? [],
    ...transcribeWav(Buffer.from(await fields.file[0].arrayBuffer())),
  };
}
