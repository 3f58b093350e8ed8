import { assignEdgeIds } from "../../graph/edge-ids.ts";
import type { VoiceDocument } from "../document.ts";
import { compileFlow } from "../engine/flow.ts";
import type { ScenarioReport, ScenarioResult } from "./result.ts";
import { type RunOptions, runScenario } from "./run.ts";
import { SCENARIO_LIMITS, type Scenario } from "./scenario.ts";

export interface SuiteOptions extends RunOptions {
  /** Includes `turns` for passed scenarios too. */
  detail?: boolean;
  onResult?(result: ScenarioResult, index: number): void;
}

export async function runSuite(
  document: VoiceDocument,
  scenarios: { id?: string; scenario: Scenario }[],
  options: SuiteOptions,
): Promise<ScenarioReport> {
  const flow = compileFlow(document);
  const counts = { passed: 0, failed: 0, unsettled: 0 };
  const results: ScenarioReport["results"] = [];
  const nodes = new Set<string>();
  const edges = new Set<string | null>();
  function recordResult(result: ScenarioResult, id: string | undefined): void {
    const { turns, ...summary } = result;
    // Turns from the first failure onward do not count toward coverage.
    const firstFailure = result.differences.find(({ kind }) => kind !== "line" && kind !== "unsettled");
    for (const turnResult of turns.slice(0, firstFailure?.turn)) {
      for (const nodeId of turnResult.path) nodes.add(nodeId);
      for (const edgeId of turnResult.edges) edges.add(edgeId);
    }
    counts[result.status]++;
    options.onResult?.(result, results.length);
    results.push({ id, ...(options.detail || result.status !== "passed" ? result : summary) });
  }
  const concurrency = options.live ? SCENARIO_LIMITS.live : 1;
  for (let offset = 0; offset < scenarios.length; offset += concurrency) {
    const batch = scenarios.slice(offset, offset + concurrency);
    const finished = await Promise.all(batch.map(({ scenario }) => runScenario(flow, scenario, options)));
    for (const [index, result] of finished.entries()) recordResult(result, batch[index]?.id);
  }
  const coverage = {
    nodes: computeCoverage(document.nodes, nodes),
    edges: computeCoverage(assignEdgeIds(document.edges ?? []), edges),
  };
  return { ...counts, results, coverage };
}

function computeCoverage(items: { id: string }[], reached: Set<string | null>): ScenarioReport["coverage"]["nodes"] {
  const ids = items.map(({ id }) => id);
  return { covered: ids.filter((id) => reached.has(id)), missed: ids.filter((id) => !reached.has(id)) };
}
