import { useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { workflowsQuery } from "../../api/workflows.ts";
import type { FieldProps } from "./field-props.ts";
import { SelectField } from "./select-field.tsx";

/** Selects an agent workflow by ID. */
export function WorkflowField(props: FieldProps<string>): ReactElement {
  const { data = [] } = useQuery(workflowsQuery);
  const options = data.filter(({ kind }) => kind === "agent").map(({ id, name }) => ({ value: id, label: name }));
  return <SelectField {...props} emptyLabel="None" options={options} />;
}
