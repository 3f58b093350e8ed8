import { ChevronRight, type LucideIcon } from "lucide-react";
import { type ReactElement, type ReactNode, useState } from "react";

interface DisclosureProps {
  icon: LucideIcon;
  summary: ReactNode;
  aside?: ReactNode;
  children: ReactNode;
}

/** An expandable log entry. Renders `children` only when open, because a tool response can be 1 MB. */
export function Disclosure({ icon: Icon, summary, aside, children }: DisclosureProps): ReactElement {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <details
      onToggle={(event) => setIsOpen(event.currentTarget.open)}
      className="group min-w-0 rounded-lg border border-transparent text-xs open:border-line open:bg-ground"
    >
      <summary className="flex list-none items-start gap-1.5 rounded-lg px-2 py-1.5 text-muted hover:bg-ground hover:text-ink">
        <Icon aria-hidden className="mt-px size-3.5 shrink-0" />
        <span className="min-w-0 flex-1 wrap-anywhere">{summary}</span>
        <span className="shrink-0 tabular-nums">{aside}</span>
        <ChevronRight aria-hidden className="mt-px size-3.5 shrink-0 transition-transform group-open:rotate-90" />
      </summary>
      {isOpen && <div className="grid grid-cols-1 gap-3 border-t p-2.5 wrap-anywhere">{children}</div>}
    </details>
  );
}

export function DetailSection({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <div className="grid grid-cols-1 gap-1.5">
      <p className="font-semibold">{title}</p>
      {children}
    </div>
  );
}
