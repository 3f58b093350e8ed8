import { useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { MessageSquare, MessageSquareOff } from "lucide-react";
import { memo, type ReactElement } from "react";
import { requestJson } from "../api/client.ts";
import { Bubble } from "../call-log/bubble.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { usePageTitle } from "../ui/page.tsx";
import { ChatLog } from "./chat-log.tsx";
import { type Message, sendMessage } from "./chat-routes.ts";
import { Composer } from "./composer.tsx";
import type { Turn } from "./transcript.ts";
import { useChat } from "./use-chat.ts";

const AgentReplies = memo(function AgentReplies({ turn }: { turn: Turn }): ReactElement[] {
  return [...turn.steps.values()].flatMap(({ id, rounds, streamed }) => {
    const text = [...rounds.map((round) => round.text), streamed].filter((segment) => segment.trim()).join("\n\n");
    return text ? [<Bubble key={id} speaker="agent" text={text} />] : [];
  });
});

/** The unauthenticated chat page. If the URL has no token, the first message creates a chat and adds its token. */
export function SharedChatPage(): ReactElement {
  const { workflowId } = useParams({ from: "/chat/$workflowId" });
  const { chat: token } = useSearch({ from: "/chat/$workflowId" });
  const navigate = useNavigate();
  const chatsPath = `/api/public/workflows/${encodeURIComponent(workflowId)}/chats`;
  const buildChatPath = (chatToken: string): string => `${chatsPath}/${encodeURIComponent(chatToken)}`;
  const chat = useChat(token && buildChatPath(token));
  usePageTitle("Chat");

  async function submitMessage(message: Message): Promise<void> {
    const chatToken = token ?? (await requestJson<{ token: string }>("POST", chatsPath)).token;
    await navigate({ to: "/chat/$workflowId", params: { workflowId }, search: { chat: chatToken }, replace: true });
    await sendMessage({ path: buildChatPath(chatToken) }, message);
  }

  return (
    <main className="mx-auto flex h-dvh max-w-3xl flex-col md:py-6">
      <div className="flex min-h-0 flex-1 flex-col overflow-hidden bg-surface md:card">
        <header className="flex h-12 shrink-0 items-center gap-2 border-b px-4">
          <img src="/logo.svg" alt="" className="size-6" />
          <h1 className="font-semibold">Chat</h1>
          <p className="ml-auto text-xs text-muted">Anyone with this page's address can read it</p>
        </header>
        {chat.errorMessage && !chat.turns?.length ? (
          <div className="my-auto">
            <EmptyState icon={MessageSquareOff} title="This chat is not available">
              {chat.errorMessage}
            </EmptyState>
          </div>
        ) : (
          <>
            <ChatLog chat={chat} Reply={AgentReplies}>
              <EmptyState icon={MessageSquare} title="How can we help?">
                An AI agent answers here.
              </EmptyState>
            </ChatLog>
            <Composer chat={chat} onSend={submitMessage} />
          </>
        )}
      </div>
    </main>
  );
}
