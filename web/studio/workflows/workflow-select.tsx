import { useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { workflowsQuery } from "../api/workflows.ts";
import { Select } from "../ui/select.tsx";
import type { Kind } from "./kinds.ts";

interface WorkflowSelectProps {
  value: string | undefined;
  onChange(id: string): void;
  /** Adds an "All workflows" option whose value is the empty string. */
  includeAllOption?: boolean;
  /** If omitted, lists both kinds, because voice-enabled agent workflows also accept calls. */
  kind?: Kind;
  className?: string;
}

export function WorkflowSelect({ value = "", includeAllOption, kind, ...rest }: WorkflowSelectProps): ReactElement {
  const { data = [] } = useQuery(workflowsQuery);
  const options = data
    .filter((workflow) => !kind || workflow.kind === kind)
    .map(({ id, name }) => ({ value: id, label: name }));
  if (includeAllOption) options.unshift({ value: "", label: "All workflows" });
  return <Select aria-label="Workflow" value={value} options={options} {...rest} />;
}
