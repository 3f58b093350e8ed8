import { ChevronRight } from "lucide-react";
import { type ReactElement, type ReactNode, useState } from "react";
import type { Difference, TurnResult } from "../../../../worker/voice/scenarios/result.ts";
import type { Expectation } from "../../../../worker/voice/scenarios/scenario.ts";
import { joinClasses } from "../../ui/classes.ts";
import { formatCount } from "../../ui/format.ts";
import { Notice } from "../../ui/notice.tsx";
import { TurnResultView } from "../turn-result-view.tsx";
import { countChecks, ExpectationForm } from "./expectation-form.tsx";

interface StepCardProps {
  title: string;
  /** Rendered next to the title. */
  heading?: ReactNode;
  turnResult?: TurnResult;
  differences?: Difference[];
  expectation: Expectation | undefined;
  onExpect(expectation: Expectation): void;
  /** Additional `Collapsible` sections. */
  children?: ReactNode;
}

export function StepCard(props: StepCardProps): ReactElement {
  const { title, heading, turnResult, differences = [], expectation, onExpect, children } = props;
  const hasFailed = differences.some(({ kind }) => kind !== "unsettled");
  const checkCount = countChecks(expectation);
  return (
    <section
      aria-label={title}
      className={joinClasses(
        "grid grid-cols-1 gap-2 rounded-lg border bg-surface p-3 pb-2",
        hasFailed && "border-danger",
      )}
    >
      <div className="flex items-center gap-1.5">
        <h3 className="min-w-14 shrink-0 font-semibold">{title}</h3>
        {heading}
      </div>
      {turnResult && <TurnResultView turnResult={turnResult} />}
      {differences.map(({ kind, message }) => (
        <Notice key={message} tone={kind === "unsettled" ? "warning" : "danger"}>
          {message}
        </Notice>
      ))}
      <div>
        <Collapsible title={checkCount ? formatCount(checkCount, "expectation") : "Add expectations"}>
          <ExpectationForm value={expectation} onChange={onExpect} />
        </Collapsible>
        {children}
      </div>
    </section>
  );
}

/** A collapsible section. Renders `children` only when open, because a long scenario has hundreds of these sections. */
export function Collapsible({ title, children }: { title: string; children: ReactNode }): ReactElement {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        aria-expanded={isOpen}
        className="group flex h-6 items-center gap-1 rounded-md text-xs font-medium text-muted hover:text-ink"
        onClick={() => setIsOpen(!isOpen)}
      >
        <ChevronRight aria-hidden className="size-3.5 transition-transform group-aria-expanded:rotate-90" />
        {title}
      </button>
      {isOpen && <div className="py-2 pl-4.5">{children}</div>}
    </>
  );
}
