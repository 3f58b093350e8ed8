import type { ChatEvent, ChatMessage } from "../../../worker/agents/chat/record.ts";
import type { Page } from "../../../worker/api/schemas/page.ts";
import { RequestError, requestJson } from "../api/client.ts";
import { buildChatUrl, type ChatAddress } from "./chat-routes.ts";
import { applyEvent, type Turn } from "./transcript.ts";

const MESSAGES_PER_PAGE = 50;
const RENDER_THROTTLE_MS = 30;
const RECONNECT_DELAY_MS = 1000;

export interface ChatView {
  /** Undefined until the history has loaded. */
  turns?: Turn[];
  hasEarlier?: boolean;
  errorMessage?: string;
}

/**
 * Returns the sequence range of the last `pageCount` pages: the stream starts at `after` and is current at `latest`.
 */
async function fetchHistoryRange(chat: ChatAddress, pageCount: number): Promise<{ after: number; latest: number }> {
  let [cursor, latest]: [string | null, number] = [null, 0];
  for (let pageIndex = 0; pageIndex < pageCount && (pageIndex === 0 || cursor); pageIndex++) {
    const page: Page<ChatMessage> = await requestJson(
      "GET",
      buildChatUrl(chat, "/messages", { limit: MESSAGES_PER_PAGE, cursor }),
    );
    latest ||= page.items.at(-1)?.sequence ?? 0;
    cursor = page.cursor;
  }
  return { after: cursor ? Number(cursor) - 1 : 0, latest };
}

/** Replays a chat's recent events, then streams new events until `signal` is aborted. */
export function subscribeToChat(
  chat: ChatAddress,
  pageCount: number,
  onChange: (view: ChatView) => void,
  signal: AbortSignal,
): void {
  const turns = new Map<string, Turn>();
  let [lastSequence, hasEarlier]: [number | undefined, boolean] = [undefined, false];
  let isRenderScheduled = false;
  let currentSource: EventSource | undefined;

  function scheduleRender(): void {
    if (isRenderScheduled) return;
    isRenderScheduled = true;
    setTimeout(() => {
      isRenderScheduled = false;
      if (!signal.aborted) onChange({ turns: [...turns.values()], hasEarlier });
    }, RENDER_THROTTLE_MS);
  }

  function openEventStream({ after, latest }: { after: number; latest: number }): void {
    if (signal.aborted) return;
    if (lastSequence === undefined) [lastSequence, hasEarlier] = [after, after > 0];
    if (lastSequence >= latest) scheduleRender();
    const source = new EventSource(buildChatUrl(chat, "/events", { after: lastSequence }));
    currentSource = source;
    source.onmessage = ({ data }) => {
      const event: ChatEvent = JSON.parse(data);
      lastSequence = event.sequence;
      hasEarlier &&= event.type !== "cleared";
      applyEvent(turns, event);
      if (lastSequence >= latest) scheduleRender();
    };
    // `EventSource` does not expose the error status. Reconnects through the history request, which reports errors and
    // waits for reauthentication.
    source.onerror = () => {
      source.close();
      setTimeout(connectStream, RECONNECT_DELAY_MS);
    };
  }

  function handleError(error: Error): void {
    if (signal.aborted) return;
    const isTransient = error instanceof RequestError && (error.status === 0 || error.status >= 500);
    onChange({ turns: isTransient ? [...turns.values()] : [], errorMessage: error.message });
    if (isTransient) setTimeout(connectStream, RECONNECT_DELAY_MS);
  }

  function connectStream(): void {
    if (!signal.aborted) fetchHistoryRange(chat, pageCount).then(openEventStream, handleError);
  }

  signal.addEventListener("abort", () => currentSource?.close(), { once: true });
  connectStream();
}
