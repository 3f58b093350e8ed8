import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { Scenario } from "../../../../worker/voice/scenarios/scenario.ts";
import type { ResultRow } from "../report-overlay.ts";
import { runScenarios } from "../requests.ts";

const DEBOUNCE_MS = 200;

/** Runs `scenario` after a debounce. Retains the previous result while the next one loads. */
export function usePreview(
  workflowId: string,
  scenario: Scenario,
): { row?: ResultRow; error: Error | null; isCurrent: boolean } {
  const [debouncedScenario, setDebouncedScenario] = useState(scenario);
  useEffect(() => {
    const timer = setTimeout(() => setDebouncedScenario(scenario), DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [scenario]);
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ["scenario-preview", workflowId, debouncedScenario],
    queryFn: () => runScenarios(workflowId, { scenarios: [{ ...debouncedScenario, name: "Preview" }], detail: true }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return { row: data?.results[0], error, isCurrent: debouncedScenario === scenario && !isPlaceholderData };
}
