import type { ReactElement } from "react";

export interface Metric {
  title: string;
  hint: string;
  text: string;
}

export function MetricGrid({ metrics }: { metrics: Metric[] }): ReactElement {
  return (
    <dl className="card grid grid-cols-2 gap-px overflow-hidden bg-line! sm:grid-cols-3 xl:grid-cols-6">
      {metrics.map(({ title, hint, text }) => (
        <div key={title} className="bg-surface px-4 py-3">
          <dt className="font-medium text-muted">{title}</dt>
          <dd className="text-2xl font-semibold tracking-tight tabular-nums">{text}</dd>
          <dd className="text-xs text-muted">{hint}</dd>
        </div>
      ))}
    </dl>
  );
}
