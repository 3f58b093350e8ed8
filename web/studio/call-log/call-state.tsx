import { ChevronRight } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import type { VoiceDocument } from "../../../worker/voice/document.ts";
import { joinClasses } from "../ui/classes.ts";
import { formatCount, formatValue } from "../ui/format.ts";
import type { NameResolver } from "./names.ts";
import type { ReplayState } from "./replay-state.ts";

function Row({ name, dim, children }: { name: string; dim?: boolean; children: ReactNode }): ReactElement {
  return (
    <div className="grid grid-cols-[2fr_3fr] gap-3 py-0.5">
      <dt className="truncate text-muted">{name}</dt>
      <dd className={joinClasses("line-clamp-3 wrap-anywhere", dim && "text-muted italic")}>{children}</dd>
    </div>
  );
}

interface CallStateProps {
  progress: ReplayState;
  document: VoiceDocument | undefined;
  names: NameResolver;
}

/** Renders the variables and cooldowns of a replay state. The most recently initialized variable is listed first. */
export function CallState({ progress: replayState, document, names }: CallStateProps): ReactElement | null {
  const valuesByName = new Map(Object.entries(replayState.variables));
  const variables = [
    ...new Set([...[...valuesByName.keys()].reverse(), ...(document?.variables ?? []).map(({ name }) => name)]),
  ];
  const activeCooldowns = Object.entries(replayState.cooldowns).filter(([, turnCount]) => turnCount > 0);
  if (variables.length + activeCooldowns.length === 0) return null;
  return (
    <details open className="group shrink-0 border-b text-xs">
      <summary className="flex list-none items-center gap-1.5 px-4 py-2 font-semibold -outline-offset-2">
        Variables
        <span className="flex-1 font-normal text-muted">
          {valuesByName.size} of {variables.length} set
        </span>
        <ChevronRight aria-hidden className="size-3.5 text-muted transition-transform group-open:rotate-90" />
      </summary>
      <section
        aria-label="Variables"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a list that scrolls must be reachable by keyboard
        tabIndex={0}
        className="max-h-[16dvh] overflow-y-auto px-4 pb-2 -outline-offset-2"
      >
        <dl className="font-mono">
          {activeCooldowns.map(([id, turnCount]) => (
            <Row key={`cooldown ${id}`} name={names.getNodeName(id)}>
              <span className="text-warning">cooling for {formatCount(turnCount, "turn")}</span>
            </Row>
          ))}
          {variables.map((name) => (
            <Row key={name} name={name} dim={!valuesByName.has(name)}>
              {formatValue(valuesByName.get(name))}
            </Row>
          ))}
        </dl>
      </section>
    </details>
  );
}
