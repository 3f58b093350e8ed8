import type { ReactElement, ReactNode } from "react";

interface SectionProps {
  title: string;
  description: ReactNode;
  action?: ReactNode;
  children: ReactNode;
}

export function Section({ title, description, action, children }: SectionProps): ReactElement {
  return (
    <section aria-label={title} className="grid grid-cols-1 gap-3">
      <div className="flex items-start justify-between gap-6">
        <div>
          <h2 className="text-[15px] font-semibold">{title}</h2>
          <p className="mt-0.5 max-w-2xl text-muted">{description}</p>
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}

export function Code({ children }: { children: string }): ReactElement {
  return <code className="rounded bg-sunken px-1 py-0.5 text-xs whitespace-nowrap text-ink">{children}</code>;
}
