import { ChevronRight } from "lucide-react";
import { type ReactElement, type ReactNode, useState } from "react";

interface SectionProps {
  title?: string;
  description?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}

/** A section of the side panel. */
export function Section({ title, description, action, children }: SectionProps): ReactElement {
  return (
    <div className="grid grid-cols-1 gap-4 border-b p-4 last:border-b-0">
      {title && (
        <div>
          <div className="flex items-center justify-between gap-2">
            <h2 className="font-semibold">{title}</h2>
            {action && <div className="-my-1 flex gap-1">{action}</div>}
          </div>
          {description && <p className="mt-1.5 text-xs text-muted">{description}</p>}
        </div>
      )}
      {children}
    </div>
  );
}

/** A collapsible section for advanced options. Callers set `defaultOpen` when one of its fields has a value. */
export function CollapsibleSection(props: { title: string; defaultOpen?: boolean; children: ReactNode }): ReactElement {
  const [isOpen, setIsOpen] = useState(props.defaultOpen ?? false);
  return (
    <div className="border-b last:border-b-0">
      <h2>
        <button
          type="button"
          aria-expanded={isOpen}
          className="group flex h-11 w-full items-center justify-between px-4 font-semibold -outline-offset-2"
          onClick={() => setIsOpen(!isOpen)}
        >
          {props.title}
          <ChevronRight aria-hidden className="size-4 text-muted transition-transform group-aria-expanded:rotate-90" />
        </button>
      </h2>
      {isOpen && <div className="grid grid-cols-1 gap-4 px-4 pb-4">{props.children}</div>}
    </div>
  );
}
