import { Buffer } from "node:buffer";
import type { FilePart, TextPart } from "ai";
import { isJsonObject, type Json } from "../../graph/json.ts";
import { buildFileKey } from "../files.ts";

const TEXT_TYPES = /^text\/|^application\/(json|xml|x-yaml|yaml)/;
const DATA_URL = /^data:([^;,]+)[^,]*;base64,/;

/**
 * Converts an entry of the input's `files` (an upload `id`, base64 `data` or a `url`) to a content part. A URL is
 * passed to the provider and never fetched by the Worker.
 */
export async function loadAttachment(bucket: R2Bucket, workflowId: string, input: Json): Promise<TextPart | FilePart> {
  const file = isJsonObject(input) ? input : { url: input };
  const getStringField = (name: string): string | undefined =>
    typeof file[name] === "string" ? file[name] : undefined;
  const filename = getStringField("name") ?? "file";
  const source = getStringField("data") ?? getStringField("url") ?? "";
  const dataUrlMatch = DATA_URL.exec(source);
  const mediaType = getStringField("mediaType") ?? getStringField("type") ?? dataUrlMatch?.[1];
  if (source.startsWith("https://"))
    return { type: "file", data: new URL(source), mediaType: mediaType ?? "image/*", filename };
  if (mediaType && (dataUrlMatch || getStringField("data"))) {
    return toContentPart(Buffer.from(source.slice(dataUrlMatch?.[0].length), "base64"), mediaType, filename);
  }
  const id = getStringField("id");
  const upload = id && (await bucket.get(buildFileKey(workflowId, id)));
  if (!upload) return { type: "text", text: `[The file "${filename}" is not available.]` };
  return toContentPart(await upload.bytes(), upload.httpMetadata?.contentType ?? "", filename);
}

/** Inlines text formats as text, because providers differ in which of them they accept as files. */
function toContentPart(data: Uint8Array, mediaType: string, filename: string): TextPart | FilePart {
  if (!TEXT_TYPES.test(mediaType)) return { type: "file", data, mediaType, filename };
  return { type: "text", text: `The file "${filename}":\n${new TextDecoder().decode(data)}` };
}
