import { Buffer } from "node:buffer";
import type { Content, GenerateContentResponse } from "@google/genai";
import { isJsonObject, type Json } from "../../../graph/json.ts";
import { readProviderError } from "../../../outbound/provider-error.ts";
import type { ClassifierPrompt } from "../../director/classifier-prompt.ts";
import { buildWaveHeader } from "../../recording/wave-header.ts";
import type { ModelUsage } from "../types.ts";
import { INPUT_FORMAT } from "./contents.ts";
import type { GoogleAccount } from "./live-socket.ts";
import { toModelUsage } from "./usage.ts";

export interface AudioQueryOptions {
  account: GoogleAccount;
  model: string;
  onUsage(usage: ModelUsage): void;
}

/**
 * Runs a prompt on the user's audio through `generateContent`. The Live API returns a transcript only with a reply, and
 * accepts no response schema.
 */
export async function generateFromAudio(
  { account, model, onUsage }: AudioQueryOptions,
  { instructions, schema }: ClassifierPrompt,
  turn: { history: Content[]; audio: Uint8Array[] },
  signal: AbortSignal,
): Promise<Json> {
  const audio = Buffer.concat(turn.audio);
  const wavBase64 = Buffer.concat([buildWaveHeader(INPUT_FORMAT.rate, 1, audio.length), audio]).toString("base64");
  const response = await fetch(`${account.origin}/v1beta/models/${encodeURIComponent(model)}:generateContent`, {
    method: "POST",
    headers: { "content-type": "application/json", "x-goog-api-key": account.key },
    body: JSON.stringify({
      systemInstruction: { parts: [{ text: instructions }] },
      contents: [
        ...turn.history,
        { role: "user", parts: [{ inlineData: { mimeType: "audio/wav", data: wavBase64 } }] },
      ],
      generationConfig: { responseMimeType: "application/json", responseJsonSchema: rewriteNullableEnums(schema) },
    }),
    signal,
  });
  if (!response.ok) throw await readProviderError(`google/${model}`, response);
  const { candidates, usageMetadata } = await response.json<GenerateContentResponse>();
  if (usageMetadata) onUsage(toModelUsage(model, usageMetadata));
  const parts = candidates?.[0]?.content?.parts ?? [];
  try {
    return JSON.parse(parts.map(({ text, thought }) => (thought ? "" : (text ?? ""))).join(""));
  } catch {
    // The `JSON.parse` error would quote the user's transcript in the call record.
    throw new Error(`Response from google/${model} is not valid JSON`);
  }
}

/** Rewrites a nullable `enum` as `anyOf`, because Gemini's `enum` accepts only strings and numbers. */
function rewriteNullableEnums(schema: Json): Json {
  if (!isJsonObject(schema)) return schema;
  if (Array.isArray(schema.enum) && schema.enum.includes(null)) {
    return { anyOf: [{ type: "string", enum: schema.enum.filter((member) => member !== null) }, { type: "null" }] };
  }
  return Object.fromEntries(
    Object.entries(schema).map(([key, subschema]) => [key, rewriteNullableEnums(subschema as Json)]),
  );
}
