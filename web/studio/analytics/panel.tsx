import type { ReactElement, ReactNode } from "react";

export function Panel({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactElement {
  return (
    <section aria-label={title} className="card min-w-0 p-4">
      <div className="mb-3 flex flex-wrap items-center justify-between gap-x-4">
        <h2 className="font-semibold">{title}</h2>
        <div className="flex gap-3 text-xs text-muted">{aside}</div>
      </div>
      {children}
    </section>
  );
}
