import { useEffect, useState } from "react";
import { isTerminal } from "../../../worker/agents/run/events.ts";
import { requestJson } from "../api/client.ts";
import { buildChatUrl } from "./chat-routes.ts";
import { type ChatView, subscribeToChat } from "./subscribe-to-chat.ts";

export interface LiveChat extends ChatView {
  isBusy: boolean;
  showEarlier(): void;
  stop(): Promise<void>;
}

/** Subscribes to the chat at `path`. Returns no turns if `path` is undefined. */
export function useChat(path: string | undefined, draft = false): LiveChat {
  const [snapshot, setSnapshot] = useState<{ path: string; view: ChatView }>();
  const [pagination, setPagination] = useState({ path, pages: 1 });
  const pages = pagination.path === path ? pagination.pages : 1;
  useEffect(() => {
    const abortController = new AbortController();
    if (path) subscribeToChat({ path, draft }, pages, (view) => setSnapshot({ path, view }), abortController.signal);
    return () => abortController.abort();
  }, [path, draft, pages]);
  const view: ChatView = path ? (snapshot?.path === path ? snapshot.view : {}) : { turns: [] };
  return {
    ...view,
    isBusy: view.turns?.some(({ status }) => !isTerminal(status)) ?? false,
    showEarlier: () => setPagination({ path, pages: pages + 1 }),
    stop: () => requestJson("POST", buildChatUrl({ path: path ?? "", draft }, "/stop")),
  };
}
