import { useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { createAnalyticsQuery } from "../api/analytics.ts";
import { Button } from "../ui/button.tsx";
import { SearchBox } from "../ui/search-box.tsx";
import { Select } from "../ui/select.tsx";
import { WorkflowSelect } from "../workflows/workflow-select.tsx";
import { CHANNELS } from "./channels.ts";
import { PERIODS, parsePeriodStart } from "./periods.ts";

const CHANNEL_OPTIONS = [
  { value: "", label: "Any channel" },
  ...Object.entries(CHANNELS).map(([value, { label }]) => ({ value, label })),
];

export function CallFilters(): ReactElement {
  const filter = useSearch({ from: "/frame/calls" });
  const navigate = useNavigate();
  const applyFilter = (search: typeof filter): void => void navigate({ to: "/calls", search, replace: true });
  const { search = "", workflowId, outcome = "", channel = "", days = "" } = filter;
  // Outcomes are user-defined, so the options are those recorded in the last 90 days.
  const outcomeCounts =
    useQuery(createAnalyticsQuery({ workflowId, since: parsePeriodStart("90") })).data?.outcomes ?? {};
  const outcomeOptions = Object.keys(outcomeCounts)
    .sort()
    .map((value) => ({ value, label: value }));
  return (
    <div className="flex flex-wrap gap-2">
      <SearchBox
        label="Search words or numbers"
        value={search}
        onChange={(search) => applyFilter({ ...filter, search })}
      />
      <WorkflowSelect
        includeAllOption
        className="max-w-44"
        value={workflowId}
        onChange={(workflowId) => applyFilter({ ...filter, workflowId, version: undefined })}
      />
      <Select
        aria-label="Outcome"
        className="max-w-36"
        value={outcome}
        options={[{ value: "", label: "Any outcome" }, ...outcomeOptions]}
        onChange={(outcome) => applyFilter({ ...filter, outcome })}
      />
      <Select
        aria-label="Channel"
        className="max-w-32"
        value={channel}
        options={CHANNEL_OPTIONS}
        onChange={(channel) => applyFilter({ ...filter, channel })}
      />
      <Select
        aria-label="Period"
        className="max-w-32"
        value={days}
        options={[{ value: "", label: "Any time" }, ...PERIODS]}
        onChange={(days) => applyFilter({ ...filter, days })}
      />
      {Object.values(filter).some(Boolean) && (
        <Button variant="ghost" onClick={() => applyFilter({})}>
          Clear
        </Button>
      )}
    </div>
  );
}
