import { Radar } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import type { FormProps } from "../editor-definition.ts";
import { CheckList } from "../fields/check-list.tsx";
import { EntriesField } from "../fields/entries-field.tsx";
import { createFieldBinder } from "../fields/field-props.ts";
import { Group } from "../fields/group.tsx";
import { NumberField } from "../fields/number-field.tsx";
import { SwitchField } from "../fields/switch-field.tsx";
import { TemplateField } from "../fields/template-field.tsx";
import { SecretSuggestions } from "./secret-suggestions.tsx";
import { type McpTool, useDiscovery } from "./use-discovery.ts";

export function McpForm(form: FormProps<McpTool>): ReactElement {
  const { value: tool, onChange } = form;
  const bindField = createFieldBinder(form);
  const discovery = useDiscovery(tool);
  const operations = discovery.data ?? [];
  const names = operations.map(({ name }) => name);
  return (
    <>
      <SecretSuggestions>
        <TemplateField code label="Server URL" placeholder="https://mcp.example.com/mcp" {...bindField("url")} />
        <EntriesField label="Headers" itemLabel="header" {...bindField("headers")} />
      </SecretSuggestions>
      <NumberField integer label="Timeout (ms)" placeholder="30000" min={1} max={900_000} {...bindField("timeoutMs")} />
      <SwitchField
        label="Allow every tool"
        hint="Including those that the server adds later."
        value={tool.allow === undefined}
        onChange={(allowsAll) => onChange({ allow: allowsAll ? undefined : names })}
      />
      <Group label="The server's tools" hint={discovery.data?.length === 0 && "The server offers no tools."}>
        <CheckList items={operations} value={tool.allow ?? names} onChange={(allow) => onChange({ allow })} />
        <Button
          icon={Radar}
          className="justify-self-start"
          disabled={!tool.url}
          busy={discovery.isFetching}
          onClick={() => discovery.refetch()}
        >
          Discover tools
        </Button>
        {discovery.error && <Notice tone="danger">{discovery.error.message}</Notice>}
      </Group>
    </>
  );
}
