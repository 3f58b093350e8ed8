import type { ReactElement } from "react";
import type { ScenarioReport } from "../../../worker/voice/scenarios/result.ts";
import { Badge } from "../ui/badge.tsx";

export function ReportSummary({ report, isLive }: { report: ScenarioReport; isLive: boolean }): ReactElement {
  const { passed: passedCount, failed: failedCount, unsettled: inconclusiveCount, coverage } = report;
  return (
    <>
      <p role="status" aria-label="Results" className="flex flex-wrap gap-1.5">
        {failedCount > 0 && <Badge tone="danger">{failedCount} failed</Badge>}
        {inconclusiveCount > 0 && <Badge tone="warning">{inconclusiveCount} unsettled</Badge>}
        <Badge tone={passedCount > 0 ? "success" : "neutral"}>{passedCount} passed</Badge>
        {isLive && <Badge tone="info">Live model</Badge>}
      </p>
      <div className="grid grid-cols-2 gap-4">
        <CoverageBar label="Nodes covered" {...coverage.nodes} />
        <CoverageBar label="Edges covered" {...coverage.edges} />
      </div>
    </>
  );
}

function CoverageBar({
  label,
  covered,
  missed,
}: { label: string } & ScenarioReport["coverage"]["nodes"]): ReactElement {
  const totalCount = covered.length + missed.length;
  return (
    <div className="grid gap-1.5 text-xs">
      <p className="flex justify-between gap-2">
        <span className="text-muted">{label}</span>
        <span className="font-medium tabular-nums">
          {covered.length} of {totalCount}
        </span>
      </p>
      <div aria-hidden className="h-1.5 overflow-hidden rounded-full bg-sunken">
        <div
          className="h-full bg-success"
          style={{ width: `${totalCount ? (100 * covered.length) / totalCount : 100}%` }}
        />
      </div>
    </div>
  );
}
