import { type ReactElement, useState } from "react";
import type { VoiceNode } from "../../../../../worker/voice/document.ts";
import type { FormProps } from "../../editor-definition.ts";
import { CollapsibleSection, Section } from "../../fields/section.tsx";
import { VariablesField } from "../variable-select.tsx";
import { CollectorForm } from "./collector-form.tsx";
import { ConversationForm } from "./conversation-form.tsx";
import { EndForm } from "./end-form.tsx";
import { GlobalForm } from "./global-form.tsx";
import { RequestNodeForm } from "./request-node-form.tsx";
import { SetForm } from "./set-form.tsx";
import { TransferForm } from "./transfer-form.tsx";

export function VoiceNodeForm({ value: node, onChange }: FormProps<VoiceNode>): ReactElement {
  // `GlobalForm` comes first if the node is a global on mount. Toggling the switch does not reorder the form.
  const [isGlobalFormFirst] = useState(Boolean(node.global));
  const globalForm = <GlobalForm value={node} onChange={onChange} />;
  const isInternal = node.type !== "conversation" && node.type !== "collector";
  return (
    <>
      {isGlobalFormFirst && globalForm}
      <NodeTypeFields value={node} onChange={onChange} />
      {isInternal && (
        <CollapsibleSection title="More options" defaultOpen={Boolean(node.extract?.length)}>
          <VariablesField
            label="Find out first"
            hint="Read from the whole conversation so far, before this node runs."
            value={node.extract}
            onChange={(extract) => onChange({ extract })}
          />
        </CollapsibleSection>
      )}
      {!isGlobalFormFirst && globalForm}
    </>
  );
}

function NodeTypeFields({ value: node, onChange }: FormProps<VoiceNode>): ReactElement {
  switch (node.type) {
    case "conversation":
      return <ConversationForm value={node} onChange={onChange} />;
    case "collector":
      return <CollectorForm value={node} onChange={onChange} />;
    case "condition":
      return (
        <Section>
          <p className="text-muted">
            Branches at once, without speaking. Give it an equation edge for each case, and an else edge for the rest.
          </p>
        </Section>
      );
    case "set":
      return <SetForm value={node} onChange={onChange} />;
    case "request":
      return <RequestNodeForm value={node} onChange={onChange} />;
    case "transfer":
      return <TransferForm value={node} onChange={onChange} />;
    case "end":
      return <EndForm value={node} onChange={onChange} />;
  }
}
