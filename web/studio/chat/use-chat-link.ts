import { useQuery } from "@tanstack/react-query";
import { appendQuery } from "../api/client.ts";
import { settingsQuery } from "../api/settings.ts";

/** Returns the public URL of a shared chat or, without `token`, of the page that starts a new chat. */
export function useChatLink(workflowId: string, token?: string | null): string {
  const origin = useQuery(settingsQuery).data?.publicUrl ?? location.origin;
  return appendQuery(`${origin}/chat/${encodeURIComponent(workflowId)}`, { chat: token });
}
