import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { ScenarioReport } from "../../../worker/voice/scenarios/result.ts";
import { SCENARIO_LIMITS } from "../../../worker/voice/scenarios/scenario.ts";
import { useEditorState } from "../builder/state/context.ts";
import { REPORTS_QUERY_KEY, runScenarios } from "./requests.ts";

/** Runs the scenarios on the saved draft, and reruns them when `revision` changes. */
export function useReport(): UseQueryResult<ScenarioReport> {
  const { id, revision } = useEditorState((state) => state.workflow);
  return useQuery({
    queryKey: [...REPORTS_QUERY_KEY, id, revision],
    queryFn: () => runScenarios(id, {}),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

interface LiveRun {
  report?: ScenarioReport;
  /** The number of completed scenarios. Undefined when no run is in progress. */
  completedCount?: number;
  start(): Promise<void>;
  clear(): void;
}

/**
 * Runs the scenarios against the live Director model in batches. Results are valid until the draft or `baseReport`
 * changes.
 */
export function useLiveRun(baseReport: ScenarioReport | undefined): LiveRun {
  const { id: workflowId, revision } = useEditorState((state) => state.workflow);
  const [live, setLive] = useState<{ of: ScenarioReport; revision: number; report: ScenarioReport }>();
  const [completedCount, setCompletedCount] = useState<number>();

  async function startLiveRun(): Promise<void> {
    if (!baseReport) return;
    const ids = baseReport.results.flatMap(({ id }) => id ?? []);
    const reports: ScenarioReport[] = [];
    try {
      for (let offset = 0; offset < ids.length; offset += SCENARIO_LIMITS.live) {
        setCompletedCount(offset);
        reports.push(
          await runScenarios(workflowId, { ids: ids.slice(offset, offset + SCENARIO_LIMITS.live), live: true }),
        );
      }
      setLive({ of: baseReport, revision, report: reports.reduce(mergeReports) });
    } finally {
      setCompletedCount(undefined);
    }
  }

  const isCurrent = live?.of === baseReport && live?.revision === revision;
  return {
    report: isCurrent ? live.report : undefined,
    completedCount,
    start: startLiveRun,
    clear: () => setLive(undefined),
  };
}

function mergeReports(left: ScenarioReport, right: ScenarioReport): ScenarioReport {
  const mergeCoverage = (elementType: "nodes" | "edges"): ScenarioReport["coverage"]["nodes"] => {
    const covered = new Set([...left.coverage[elementType].covered, ...right.coverage[elementType].covered]);
    return { covered: [...covered], missed: left.coverage[elementType].missed.filter((id) => !covered.has(id)) };
  };
  return {
    passed: left.passed + right.passed,
    failed: left.failed + right.failed,
    unsettled: left.unsettled + right.unsettled,
    results: [...left.results, ...right.results],
    coverage: { nodes: mergeCoverage("nodes"), edges: mergeCoverage("edges") },
  };
}
