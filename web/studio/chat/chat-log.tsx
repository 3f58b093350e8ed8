import { LoaderCircle, Paperclip } from "lucide-react";
import type { ComponentType, ReactElement, ReactNode } from "react";
import { isTerminal, type RunStatus } from "../../../worker/agents/run/events.ts";
import { AutoScrollLog } from "../ui/auto-scroll-log.tsx";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import { Loading } from "../ui/query-boundary.tsx";
import type { Turn } from "./transcript.ts";
import type { LiveChat } from "./use-chat.ts";

const STATUS_LABELS: Partial<Record<RunStatus, string>> = {
  stopped: "Stopped",
  pending: "Queued",
  blocked: "Waiting for approval",
};

interface ChatLogProps {
  chat: LiveChat;
  /** Renders the response to a message. */
  Reply: ComponentType<{ turn: Turn }>;
  /** Rendered when the chat has no messages. */
  children: ReactNode;
}

export function ChatLog({ chat: { turns, hasEarlier, showEarlier }, Reply, children }: ChatLogProps): ReactElement {
  if (!turns?.length) {
    return (
      <div className="grid min-h-0 flex-1 grid-cols-1 content-center-safe overflow-y-auto">
        {turns ? children : <Loading />}
      </div>
    );
  }
  return (
    <AutoScrollLog label="Messages" turn={turns.at(-1)?.runId}>
      {hasEarlier && (
        <Button size="sm" className="justify-self-center" onClick={showEarlier}>
          Show earlier messages
        </Button>
      )}
      {turns.map((turn) => (
        <div key={turn.runId} className="mb-2 grid grid-cols-1 gap-2">
          {turn.message && <UserMessage {...turn.message} />}
          <Reply turn={turn} />
          <TurnStatus {...turn} />
        </div>
      ))}
    </AutoScrollLog>
  );
}

function UserMessage({ text, files }: NonNullable<Turn["message"]>): ReactElement {
  return (
    <div className="grid max-w-[88%] grid-cols-1 justify-items-end gap-1 justify-self-end">
      {files.map(({ id, name }) => (
        <Badge key={id} className="max-w-full">
          <Paperclip aria-hidden className="size-3 shrink-0" />
          <span className="truncate">{name}</span>
        </Badge>
      ))}
      {text && (
        <p className="rounded-2xl rounded-br-sm bg-accent-solid px-3 py-1.5 whitespace-pre-wrap text-white wrap-anywhere">
          <span className="sr-only">You: </span>
          <span>{text}</span>
        </p>
      )}
    </div>
  );
}

function TurnStatus({ status, error }: Turn): ReactElement | null {
  if (status === "failed") return <Notice tone="danger">{error ?? "The run failed."}</Notice>;
  if (status === "completed") return null;
  return (
    <p className="flex items-center gap-1.5 px-1 text-xs text-muted">
      {!isTerminal(status) && <LoaderCircle aria-hidden className="size-3 motion-safe:animate-spin" />}
      {STATUS_LABELS[status] ?? "Working"}
    </p>
  );
}
