import { MessageSquare, SquarePen } from "lucide-react";
import { type ReactElement, useEffect, useMemo, useState } from "react";
import { create } from "zustand";
import { isTerminal } from "../../../worker/agents/run/events.ts";
import type { RunPanelProps } from "../agents/panel/run-panel-props.ts";
import { resolveStartNode, StartSelect } from "../agents/start-select.tsx";
import { createNodeNameLookup } from "../runs/node-names.ts";
import { buildRunOverlay, useCanvasOverlay } from "../runs/overlay.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatTimestamp } from "../ui/format.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { LoadMore } from "../ui/load-more.tsx";
import { Select } from "../ui/select.tsx";
import { ChatLog } from "./chat-log.tsx";
import { ChatMenu } from "./chat-menu.tsx";
import { type Message, sendMessage } from "./chat-routes.ts";
import { buildChatAddress, createChat, getChatTitle, useChats } from "./chats.ts";
import { Composer } from "./composer.tsx";
import { NodeNameContext, TeamReply } from "./team-reply.tsx";
import { useChat } from "./use-chat.ts";

/** The open chat id by workflow id and `draft` flag. Persists after the panel unmounts. */
const useOpenChats = create<Record<string, string | undefined>>(() => ({}));

export function ChatPanel({ workflowId, draft, document, beforeRun, onOverlay }: RunPanelProps): ReactElement {
  const chatKey = `${workflowId} ${draft}`;
  const id = useOpenChats((chatIds) => chatIds[chatKey]);
  const openChat = (next?: string): void => useOpenChats.setState({ [chatKey]: next });
  const chats = useChats(workflowId, draft);
  const record = chats.data?.find((other) => other.id === id);
  const chat = useChat(id && buildChatAddress({ workflowId, draft, id }).path, draft);
  const [startId, setStartId] = useState<string>();
  const startNodeId = resolveStartNode(document, startId)?.id;
  const getNodeName = useMemo(() => createNodeNameLookup(document), [document]);

  const currentTurn = chat.turns?.find(({ status }) => !isTerminal(status)) ?? chat.turns?.at(-1);
  useCanvasOverlay(
    useMemo(() => currentTurn && buildRunOverlay(document, [...currentTurn.steps.values()]), [document, currentTurn]),
    onOverlay,
  );

  // The server derives the title from the first message once that message's run has started.
  const isTitlePending = record?.title === null && (currentTurn?.steps.size ?? 0) > 0;
  const { refetch } = chats;
  useEffect(() => void (isTitlePending && refetch()), [isTitlePending, refetch]);

  async function submitMessage(message: Message): Promise<void> {
    await beforeRun();
    const chatId = id ?? (await createChat(workflowId, draft)).id;
    openChat(chatId);
    await sendMessage(buildChatAddress({ workflowId, draft, id: chatId }), message, startNodeId);
  }

  const options = (chats.data ?? []).map((other) => ({
    value: other.id,
    label: getChatTitle(other),
    description: formatTimestamp(other.updatedAt),
  }));
  return (
    <>
      <div className="flex shrink-0 items-center gap-0.5 border-b py-2 pr-1.5 pl-3">
        <Select
          aria-label="Switch chat"
          className="mr-1"
          placeholder="New chat"
          options={options}
          value={record?.id}
          onChange={openChat}
        />
        <LoadMore query={chats} />
        <IconButton icon={SquarePen} label="New chat" disabled={!id} onClick={() => openChat()} />
        {record && <ChatMenu chat={record} onLeave={() => openChat()} />}
      </div>
      <NodeNameContext value={getNodeName}>
        <ChatLog chat={chat} Reply={TeamReply}>
          <EmptyState icon={MessageSquare} title={draft ? "Chat with the draft" : "Chat with the published version"}>
            Each message starts a run, and the canvas shows where it goes. Tools are really called.
          </EmptyState>
        </ChatLog>
      </NodeNameContext>
      <Composer chat={chat} onSend={submitMessage}>
        <StartSelect document={document} value={startNodeId} onChange={setStartId} />
      </Composer>
    </>
  );
}
