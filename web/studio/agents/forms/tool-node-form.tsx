import type { ReactElement } from "react";
import type { AgentDocument, AgentNodeOf } from "../../../../worker/agents/document.ts";
import { MAX_TIMEOUT_SECONDS } from "../../../../worker/agents/document.ts";
import type { FormProps } from "../../builder/editor-definition.ts";
import { NumberField } from "../../builder/fields/number-field.tsx";
import { CollapsibleSection, Section } from "../../builder/fields/section.tsx";
import { SelectField } from "../../builder/fields/select-field.tsx";
import { SwitchField } from "../../builder/fields/switch-field.tsx";
import { useDraft } from "../../builder/state/context.ts";
import { AddToolMenu } from "../../builder/tools/add-tool-menu.tsx";
import { ArgumentsForm } from "../../builder/tools/arguments-form.tsx";
import { ToolEditor } from "../../builder/tools/tool-editor.tsx";
import { ToolTest } from "../../builder/tools/tool-test.tsx";
import { renameToolReferences } from "../rename.ts";
import { AgentToolTest } from "../tabs/agent-tools-tab.tsx";

export function ToolNodeForm(form: FormProps<AgentNodeOf<"tool">>): ReactElement {
  const { value: node, onChange } = form;
  const tools = useDraft((draft: AgentDocument) => draft.tools) ?? [];
  const hasIncomingToolEdge = useDraft((draft: AgentDocument) =>
    draft.edges?.some(({ to, type }) => to === node.id && type === "tool"),
  );
  const index = tools.findIndex(({ name }) => name === node.tool);
  const tool = tools[index];
  const selectTool = (name: string | undefined): void =>
    onChange({ tool: name, operation: undefined, args: undefined });
  const argumentFields = tool && (
    <>
      <ArgumentsForm key={tool.name} tool={tool} {...form} />
      {tool.type === "mcp" && node.operation && (
        <ToolTest tool={tool} operation={node.operation} args={node.args ?? {}} />
      )}
    </>
  );
  return (
    <>
      <Section>
        <div className="grid grid-cols-[minmax(0,1fr)_auto] items-end gap-2 *:[button]:h-8">
          <SelectField
            label="Calls"
            options={tools.map(({ name, description }) => ({ value: name, label: name, description }))}
            value={node.tool}
            onChange={selectTool}
          />
          <AddToolMenu onAdded={([name]) => selectTool(name)} />
        </div>
        {!hasIncomingToolEdge && argumentFields}
        <SwitchField
          label="Ask a person first"
          hint="The call waits until someone approves it, in the chat or on the Runs page."
          value={Boolean(node.approval)}
          onChange={(approval) => onChange({ approval })}
        />
        {node.approval && (
          <NumberField
            label="Reject after (seconds)"
            placeholder="5 minutes in a chat, 7 days elsewhere"
            min={1}
            max={MAX_TIMEOUT_SECONDS}
            value={node.approval === true ? undefined : node.approval.timeoutSeconds}
            onChange={(timeoutSeconds) => onChange({ approval: timeoutSeconds ? { timeoutSeconds } : true })}
          />
        )}
      </Section>
      {hasIncomingToolEdge && argumentFields && (
        <CollapsibleSection title="Fixed arguments" defaultOpen={Boolean(node.args || node.operation)}>
          <p className="text-xs text-muted">The agent chooses whatever is left empty here.</p>
          {argumentFields}
        </CollapsibleSection>
      )}
      {tool && (
        <Section key={index} title="The tool" description="Every node that calls it shares these settings.">
          <ToolEditor index={index} renameReferences={renameToolReferences} Result={AgentToolTest} />
        </Section>
      )}
    </>
  );
}
