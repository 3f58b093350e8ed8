import type { ChatFile } from "../../../worker/agents/chat/record.ts";
import { LIMITS } from "../../../worker/graph/limits.ts";
import { appendQuery, type QueryParameters, requestJson } from "../api/client.ts";

/** A chat's API location. Authenticated and public routes differ only in these fields. */
export interface ChatAddress {
  path: string;
  draft?: boolean;
}

export interface Message {
  text: string;
  files: File[];
}

export function buildChatUrl({ path, draft }: ChatAddress, route = "", query: QueryParameters = {}): string {
  return appendQuery(path + route, { ...query, draft: draft ? "true" : undefined });
}

export function getAttachmentError(files: File[]): string | undefined {
  if (files.length > LIMITS.filesPerMessage)
    return `The message has ${files.length} files; the maximum is ${LIMITS.filesPerMessage}.`;
  const invalidFile = files.find(({ size }) => size === 0 || size > LIMITS.uploadBytes);
  if (!invalidFile) return undefined;
  return `${invalidFile.name} is ${invalidFile.size === 0 ? "empty" : `over the limit of ${Math.round(LIMITS.uploadBytes / 2 ** 20)} MB`}.`;
}

export async function sendMessage(chat: ChatAddress, { text, files }: Message, start?: string): Promise<void> {
  const uploadedFiles = await Promise.all(
    files.map((file) => requestJson<ChatFile>("POST", buildChatUrl(chat, "/files", { name: file.name }), file)),
  );
  await requestJson("POST", buildChatUrl(chat, "/messages"), { text, files: uploadedFiles.map(({ id }) => id), start });
}
