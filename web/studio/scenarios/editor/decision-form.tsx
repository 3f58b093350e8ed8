import type { ReactElement } from "react";
import type { VoiceDocument } from "../../../../worker/voice/document.ts";
import type { RecordedDecision } from "../../../../worker/voice/scenarios/scenario.ts";
import { SelectField } from "../../builder/fields/select-field.tsx";
import { useDraft } from "../../builder/state/context.ts";
import { getNodeDisplayName } from "../../canvas/graph.ts";
import { VariableValues } from "./variable-values.tsx";

interface DecisionFormProps {
  /** The current node at the start of the turn. */
  nodeId: string | undefined;
  value: RecordedDecision | undefined;
  onChange(value: RecordedDecision | undefined): void;
}

/** Edits a turn's recorded decision. An edit clears the `question` fingerprint, so the decision becomes an override. */
export function DecisionForm({ nodeId, value, onChange }: DecisionFormProps): ReactElement {
  const { nodes, edges = [], variables = [] } = useDraft((draft: VoiceDocument) => draft);
  const updateDecision = (patch: RecordedDecision): void =>
    onChange({ ...value, ...patch, node: nodeId, question: undefined });
  const options = [
    { value: "nothing", label: "No edge and no global" },
    ...edges
      .filter(({ from, type }) => from === nodeId && type === "prompt")
      .map(({ id, condition }) => ({ value: `edge ${id}`, label: condition || "An edge with no condition" })),
    ...nodes
      .filter(({ global }) => global?.type === "prompt")
      .map((node) => ({ value: `global ${node.id}`, label: `Global: ${getNodeDisplayName(node)}` })),
  ];
  const selectedOption = value?.edgeId
    ? `edge ${value.edgeId}`
    : value?.globalIds?.[0] && `global ${value.globalIds[0]}`;
  function selectOption(option: string | undefined): void {
    const [kind, id = ""] = option?.split(" ") ?? [];
    if (kind)
      updateDecision({ edgeId: kind === "edge" ? id : undefined, globalIds: kind === "global" ? [id] : undefined });
    else onChange(undefined);
  }
  return (
    <div className="grid grid-cols-1 gap-4">
      <SelectField
        label="The Director chooses"
        hint="Stands in for the model on a turn that the rules cannot settle."
        emptyLabel="Whatever the rules find"
        options={options}
        value={value && (selectedOption ?? "nothing")}
        onChange={selectOption}
      />
      {value && (
        <VariableValues
          label="It extracts"
          variables={variables}
          value={value.values}
          onChange={(values) => updateDecision({ values })}
        />
      )}
    </div>
  );
}
