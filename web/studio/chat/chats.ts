import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ChatRecord } from "../../../worker/agents/chat/record.ts";
import { mutateAndInvalidate } from "../api/mutate.ts";
import { usePages } from "../api/use-pages.ts";
import { buildWorkflowPath } from "../api/workflows.ts";
import { buildChatUrl, type ChatAddress } from "./chat-routes.ts";

type ChatKey = Pick<ChatRecord, "workflowId" | "id" | "draft">;

export function buildChatAddress({ workflowId, id, draft }: ChatKey): ChatAddress {
  return { path: `${buildWorkflowPath(workflowId)}/chats/${encodeURIComponent(id)}`, draft };
}

export function getChatTitle({ title }: ChatRecord): string {
  return title || "Untitled chat";
}

export function useChats(workflowId: string, draft: boolean): UseInfiniteQueryResult<ChatRecord[]> {
  return usePages(["chats", workflowId], `${buildWorkflowPath(workflowId)}/chats`, { draft: String(draft) });
}

export function createChat(workflowId: string, draft: boolean): Promise<ChatRecord> {
  return mutateAndInvalidate(["chats"], "POST", `${buildWorkflowPath(workflowId)}/chats`, { draft });
}

export function mutateChat(
  chat: ChatKey,
  method: "POST" | "PUT" | "PATCH" | "DELETE",
  route = "",
  body?: object,
): Promise<void> {
  return mutateAndInvalidate(["chats"], method, buildChatUrl(buildChatAddress(chat), route), body);
}
