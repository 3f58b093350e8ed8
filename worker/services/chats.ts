import type { ChatFile } from "../agents/chat/record.ts";
import { type ChatAddress, getChatStub } from "../agents/chat/stub.ts";
import { buildFileKey } from "../agents/files.ts";
import { getRunStub } from "../agents/run/stub.ts";
import type { Env } from "../env.ts";
import type { JsonObject } from "../graph/json.ts";
import { deleteChat, listChats } from "../store/agents/chats.ts";
import { deleteMemory, listMemories } from "../store/agents/memories.ts";
import { createNotFoundError, ServiceError } from "./errors.ts";
import { type StartedRun, type StartRunOptions, startRun } from "./runs.ts";

const DELETE_BATCH_SIZE = 25;
const MAX_FILES_PER_CHAT = 100;

/** The content of a chat message. `files` contains the ids of files uploaded to the chat. */
type MessageContent = { text: string; files: string[] };

export async function buildMessageInput(
  env: Env,
  chat: ChatAddress,
  { text, files: ids }: MessageContent,
): Promise<JsonObject> {
  if (!text.trim() && ids.length === 0)
    throw new ServiceError("malformed", "A message requires non-empty text or files.");
  const uploadedFiles = ids.length > 0 ? await getChatStub(env, chat).files() : [];
  const files = ids.map((id) => {
    const file = uploadedFiles.find((candidate) => candidate.id === id);
    if (!file) throw createNotFoundError("file in this chat", id);
    return file;
  });
  return { text, chat_id: chat.id, files };
}

/** Starts a run in the chat's queue, with `message` as its input. */
export async function sendChatMessage(
  env: Env,
  chat: ChatAddress,
  { start, wait, ...message }: MessageContent & Pick<StartRunOptions, "start" | "wait">,
): Promise<StartedRun> {
  const input = await buildMessageInput(env, chat, message);
  return startRun(env, { workflowId: chat.workflowId, draft: chat.draft, trigger: "chat", input, start, wait });
}

export async function addChatFile(
  env: Env,
  address: ChatAddress,
  { name, mediaType, bytes }: { name: string; mediaType: string; bytes: ArrayBuffer },
): Promise<ChatFile> {
  if (bytes.byteLength === 0) throw new ServiceError("malformed", "The file is empty.");
  const chat = getChatStub(env, address);
  if ((await chat.files()).length >= MAX_FILES_PER_CHAT) {
    throw new ServiceError(
      "too-many-files",
      `This chat has reached the maximum of ${MAX_FILES_PER_CHAT} files. Clear it, or start another.`,
    );
  }
  const file = { id: crypto.randomUUID(), name, mediaType, size: bytes.byteLength };
  await env.BUCKET.put(buildFileKey(address.workflowId, file.id), bytes, {
    httpMetadata: { contentType: mediaType },
  });
  await chat.addFile(file);
  return file;
}

/** Stops the queued runs in reverse order, so that stopping one never starts the next. */
export async function stopChat(env: Env, chat: ChatAddress): Promise<void> {
  for (const id of (await getChatStub(env, chat).queue()).toReversed()) await getRunStub(env, id).stop();
}

/**
 * Call before clearing or deleting a chat. Stops its runs, and deletes its files and its messages in shared memories.
 */
export async function prepareChatDeletion(env: Env, chat: ChatAddress): Promise<void> {
  await stopChat(env, chat);
  const keys = (await getChatStub(env, chat).files()).map(({ id }) => buildFileKey(chat.workflowId, id));
  if (keys.length > 0) await env.BUCKET.delete(keys);
  const { workflowId, draft, id: chatId } = chat;
  await deleteInBatches(
    () => listMemories(env.DB, { workflowId, draft, chatId }, DELETE_BATCH_SIZE),
    async (memory) => {
      await getChatStub(env, memory).forget(chatId);
      await deleteMemory(env.DB, memory);
    },
  );
}

export async function deleteChatData(env: Env, chat: ChatAddress): Promise<void> {
  await prepareChatDeletion(env, chat);
  await getChatStub(env, chat).destroy();
  await deleteChat(env.DB, chat);
}

/** Deletes a workflow's chats, files and memory. Idempotent, so an interrupted request can be retried. */
export async function deleteWorkflowChats(env: Env, workflowId: string): Promise<void> {
  for (const draft of [false, true]) {
    await deleteInBatches(
      () => listChats(env.DB, { workflowId, draft, limit: DELETE_BATCH_SIZE }),
      (chat) => deleteChatData(env, chat),
    );
  }
  await deleteInBatches(
    () => listMemories(env.DB, { workflowId }, DELETE_BATCH_SIZE),
    async (memory) => {
      await getChatStub(env, memory).destroy();
      await deleteMemory(env.DB, memory);
    },
  );
}

async function deleteInBatches<Row>(
  listBatch: () => Promise<Row[]>,
  deleteRow: (row: Row) => Promise<void>,
): Promise<void> {
  for (let rows = await listBatch(); rows.length > 0; rows = await listBatch()) await Promise.all(rows.map(deleteRow));
}
