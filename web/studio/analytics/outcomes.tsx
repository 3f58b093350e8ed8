import { Link } from "@tanstack/react-router";
import type { ReactElement } from "react";
import type { Analytics } from "../../../worker/voice/analytics/metrics.ts";
import { getOutcomeTone } from "../call-log/outcome-badge.tsx";
import { TONES } from "../ui/badge.tsx";
import { formatPercent } from "../ui/format.ts";
import { Panel } from "./panel.tsx";

interface OutcomesProps {
  analytics: Analytics;
  /** Passed to the Calls page, so that each row links to the matching calls. */
  filter: { workflowId?: string; version?: string; days: string };
}

export function Outcomes({ analytics: { outcomes, calls: callCount }, filter }: OutcomesProps): ReactElement {
  const sortedOutcomes = Object.entries(outcomes).sort(([, first], [, second]) => second - first);
  return (
    <Panel title="Outcomes">
      <ul className="-mx-2 grid max-h-50 grid-cols-1 overflow-y-auto">
        {sortedOutcomes.map(([outcome, count]) => (
          <li key={outcome}>
            <Link
              to="/calls"
              search={{ ...filter, outcome }}
              className="grid grid-cols-[1fr_auto_2.5rem] gap-x-2 gap-y-1 rounded-md px-2 py-1.5 -outline-offset-2 hover:bg-ground"
            >
              <span className="truncate">{outcome}</span>
              <span className="font-medium tabular-nums">{count.toLocaleString()}</span>
              <span className="text-right text-muted tabular-nums">{formatPercent(count / callCount)}</span>
              <span className={`col-span-3 rounded-full ${TONES[getOutcomeTone(outcome)]}`}>
                <span
                  className="block h-1 rounded-full bg-current"
                  style={{ width: `${(100 * count) / callCount}%` }}
                />
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
