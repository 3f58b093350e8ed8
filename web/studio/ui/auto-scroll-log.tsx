import { type ReactElement, type ReactNode, useLayoutEffect, useRef } from "react";

/** Auto-scroll is active within this distance of the bottom. */
const AUTO_SCROLL_THRESHOLD_PX = 64;

interface AutoScrollLogProps {
  label: string;
  /** A value that changes when the user sends a message. */
  turn: unknown;
  children: ReactNode;
}

/** A log that scrolls to the bottom on each render, unless the user has scrolled up. */
export function AutoScrollLog({ label, turn, children }: AutoScrollLogProps): ReactElement {
  const logRef = useRef<HTMLDivElement>(null);
  const shouldAutoScroll = useRef(true);
  const previousTurn = useRef(turn);
  useLayoutEffect(() => {
    // A new user turn re-enables auto-scroll, so that the reply is visible.
    shouldAutoScroll.current ||= turn !== previousTurn.current;
    previousTurn.current = turn;
    if (shouldAutoScroll.current) logRef.current?.scrollTo({ top: logRef.current.scrollHeight });
  });
  return (
    <div
      ref={logRef}
      role="log"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else that takes the focus
      tabIndex={0}
      aria-label={label}
      className="relative grid min-h-0 flex-1 grid-cols-1 content-start gap-1.5 overflow-y-auto p-3 -outline-offset-2"
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        shouldAutoScroll.current = scrollHeight - scrollTop - clientHeight < AUTO_SCROLL_THRESHOLD_PX;
      }}
    >
      {children}
    </div>
  );
}
