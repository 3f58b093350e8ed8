import type { ReactElement } from "react";
import type { Tool } from "../../../../worker/graph/tool.ts";
import type { FormProps } from "../editor-definition.ts";
import { NumberField } from "../fields/number-field.tsx";
import { getSchemaProperties, SchemaField } from "../fields/schema-field.tsx";
import { type Suggestion, SuggestionsProvider } from "../fields/suggestions.tsx";
import { TextField } from "../fields/text-field.tsx";
import { WorkflowField } from "../fields/workflow-field.tsx";
import { McpForm } from "./mcp-form.tsx";
import { RequestForm } from "./request-form.tsx";

export function ToolForm({ value: tool, onChange }: FormProps<Tool>): ReactElement {
  const description = (
    <TextField
      multiline
      label="Description"
      hint="The model reads this to decide when to use the tool."
      value={tool.description}
      onChange={(text) => onChange({ description: text })}
    />
  );
  if (tool.type === "mcp") {
    return (
      <>
        {description}
        <McpForm value={tool} onChange={onChange} />
      </>
    );
  }
  const getArgumentSuggestions = (): Suggestion[] =>
    Object.entries(getSchemaProperties(tool.parameters)).map(([name, { schema }]) => ({
      path: `args.${name}`,
      type: schema.type?.toString(),
    }));
  return (
    <>
      {description}
      <SchemaField
        label="Arguments"
        itemLabel="argument"
        hint={tool.type === "http" ? "The request below reads each as {{args.name}}." : "They become the run's input."}
        value={tool.parameters}
        onChange={(parameters) => onChange({ parameters })}
      />
      {tool.type === "workflow" ? (
        <>
          <WorkflowField
            label="Agent workflow"
            value={tool.workflowId}
            onChange={(workflowId) => onChange({ workflowId })}
          />
          <NumberField
            integer
            label="Timeout (ms)"
            placeholder="10000 on a call"
            min={1}
            max={900_000}
            value={tool.timeoutMs}
            onChange={(timeoutMs) => onChange({ timeoutMs })}
          />
        </>
      ) : (
        <SuggestionsProvider getSuggestions={getArgumentSuggestions}>
          <RequestForm value={tool.request} onChange={(request) => onChange({ request })} />
        </SuggestionsProvider>
      )}
    </>
  );
}
