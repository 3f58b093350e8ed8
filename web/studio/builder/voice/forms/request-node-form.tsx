import type { ReactElement } from "react";
import type { Tool } from "../../../../../worker/graph/tool.ts";
import type { NodeOf, VoiceDocument } from "../../../../../worker/voice/document.ts";
import { Button } from "../../../ui/button.tsx";
import { Notice } from "../../../ui/notice.tsx";
import type { FormProps } from "../../editor-definition.ts";
import { createFieldBinder } from "../../fields/field-props.ts";
import { Section } from "../../fields/section.tsx";
import { SelectField } from "../../fields/select-field.tsx";
import { SwitchField } from "../../fields/switch-field.tsx";
import { TemplateField } from "../../fields/template-field.tsx";
import { useDraft } from "../../state/context.ts";
import { ArgumentsForm } from "../../tools/arguments-form.tsx";
import { RequestForm } from "../../tools/request-form.tsx";
import { ResponseMapping } from "../response-mapping.tsx";

export function RequestNodeForm(form: FormProps<NodeOf<"request">>): ReactElement {
  const { value: node, onChange } = form;
  const bindField = createFieldBinder(form);
  const tools = useDraft((draft: VoiceDocument) => draft.tools) ?? [];
  const declaredTool = tools.find(({ name }) => name === node.tool);
  const tool: Tool | undefined = node.tool ? declaredTool : { type: "http", name: node.id, request: node.request };
  return (
    <>
      <Section>
        {node.placeholder && (
          <Notice tone="warning" title={`The imported step “${node.placeholder}” cannot run here`}>
            <p>This node fails until a request takes its place.</p>
            <Button size="sm" className="mt-2" onClick={() => onChange({ placeholder: undefined })}>
              Use the request below
            </Button>
          </Notice>
        )}
        {(tools.length > 0 || node.tool) && (
          <SelectField
            label="Calls"
            emptyLabel="A URL"
            options={tools.map(({ name, description }) => ({ value: name, label: name, description }))}
            value={node.tool}
            onChange={(name) => onChange({ tool: name, request: undefined, operation: undefined, args: undefined })}
          />
        )}
        {declaredTool && <ArgumentsForm key={declaredTool.name} tool={declaredTool} value={node} onChange={onChange} />}
        {!node.tool && <RequestForm {...bindField("request")} />}
      </Section>
      <Section>
        <ResponseMapping
          test={tool && { tool, operation: node.operation, args: node.args ?? {} }}
          {...bindField("map")}
        />
        <SwitchField
          defaultValue
          label="Wait for the answer"
          hint="Turn off to send a webhook and move straight on."
          {...bindField("wait")}
        />
        {node.wait !== false && (
          <TemplateField
            label="While waiting, say"
            hint="Plays only if the answer takes over 700 ms."
            placeholder="One moment, please."
            {...bindField("filler")}
          />
        )}
      </Section>
    </>
  );
}
