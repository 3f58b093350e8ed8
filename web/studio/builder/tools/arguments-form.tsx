import { Radar } from "lucide-react";
import type { ReactElement } from "react";
import { isJsonObject, type Json, type JsonObject } from "../../../../worker/graph/json.ts";
import type { Tool } from "../../../../worker/graph/tool.ts";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import type { FormProps } from "../editor-definition.ts";
import { Group } from "../fields/group.tsx";
import { JsonInput, ObjectInput } from "../fields/json-input.tsx";
import { getSchemaProperties } from "../fields/schema-field.tsx";
import { TextField } from "../fields/text-field.tsx";
import { applyGroupPatch, omitIfEmpty } from "../state/patch.ts";
import { type McpTool, useDiscovery } from "./use-discovery.ts";

type ToolCallFormProps = FormProps<{ operation?: string; args?: JsonObject }>;

/** Edits a node's call to a declared tool: the `args` and, for an MCP server, the `operation`. */
export function ArgumentsForm({ tool, ...formProps }: ToolCallFormProps & { tool: Tool }): ReactElement {
  return tool.type === "mcp" ? (
    <McpArguments tool={tool} {...formProps} />
  ) : (
    <Arguments parameters={tool.parameters} {...formProps} />
  );
}

function McpArguments({ tool, value, onChange }: ToolCallFormProps & { tool: McpTool }): ReactElement {
  const discovery = useDiscovery(tool);
  const selectedOperation = discovery.data?.find(({ name }) => name === value.operation);
  return (
    <>
      <TextField
        label="Which of the server's tools"
        hint={
          selectedOperation?.description ??
          (discovery.data && `It offers ${discovery.data.map(({ name }) => name).join(", ") || "none"}.`)
        }
        choices={tool.allow ?? discovery.data?.map(({ name }) => name)}
        value={value.operation}
        onChange={(operation) => onChange({ operation })}
      />
      {!discovery.data && (
        <Button
          icon={Radar}
          className="justify-self-start"
          busy={discovery.isFetching}
          onClick={() => discovery.refetch()}
        >
          Discover tools
        </Button>
      )}
      {discovery.error && <Notice tone="danger">{discovery.error.message}</Notice>}
      <Arguments parameters={selectedOperation?.parameters} value={value} onChange={onChange} />
    </>
  );
}

function Arguments({
  parameters,
  value: { args = {} },
  onChange,
}: ToolCallFormProps & { parameters: JsonObject | undefined }): ReactElement {
  const properties = getSchemaProperties(parameters);
  const names = [...new Set([...Object.keys(properties), ...Object.keys(args)])];
  const setArgument = (name: string, next: Json): void =>
    onChange({ args: applyGroupPatch(args, { [name]: next === "" ? undefined : next }) });
  if (!isJsonObject(parameters?.properties)) {
    return (
      <Group label="Arguments">
        <ObjectInput name="argument" value={args} onChange={(next) => onChange({ args: omitIfEmpty(next) })} />
      </Group>
    );
  }
  return (
    <>
      {names.map((name) => (
        <Group
          key={name}
          label={properties[name]?.required ? name : `${name} (optional)`}
          hint={properties[name]?.schema?.description?.toString()}
        >
          <JsonInput
            name={name}
            value={Object.hasOwn(args, name) ? (args[name] ?? null) : ""}
            onChange={(next) => setArgument(name, next)}
          />
        </Group>
      ))}
    </>
  );
}
