import type { ReactElement } from "react";
import { joinClasses } from "../ui/classes.ts";

interface BubbleProps {
  speaker: "agent" | "caller";
  text: string;
  note?: string;
  /** If set, the bubble is a button that plays the recording from this line. */
  onPlay?(): void;
}

export function Bubble({ speaker, text, note, onPlay }: BubbleProps): ReactElement {
  const isAgent = speaker === "agent";
  const Tag = onPlay ? "button" : "p";
  return (
    <div
      className={joinClasses(
        "grid max-w-[88%] gap-0.5",
        isAgent ? "justify-self-start" : "justify-items-end justify-self-end",
      )}
    >
      <Tag
        onClick={onPlay}
        title={onPlay && "Play from here"}
        className={joinClasses(
          "rounded-2xl px-3 py-1.5 text-left whitespace-pre-wrap wrap-anywhere select-text",
          isAgent ? "rounded-bl-sm bg-sunken" : "rounded-br-sm bg-accent-solid text-white",
        )}
      >
        <span className="sr-only">{isAgent ? "Agent: " : "Caller: "}</span>
        <span>{text}</span>
      </Tag>
      {note && <p className="px-1 text-xs text-muted">{note}</p>}
    </div>
  );
}
