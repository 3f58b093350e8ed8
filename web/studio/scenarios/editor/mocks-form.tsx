import type { ReactElement } from "react";
import type { VoiceDocument } from "../../../../worker/voice/document.ts";
import { getOwnProperty } from "../../../../worker/voice/engine/state.ts";
import type { Mock, ScenarioConfig } from "../../../../worker/voice/scenarios/scenario.ts";
import type { FormProps } from "../../builder/editor-definition.ts";
import { Group } from "../../builder/fields/group.tsx";
import { JsonField } from "../../builder/fields/json-field.tsx";
import { Rows } from "../../builder/fields/rows.tsx";
import { CollapsibleSection } from "../../builder/fields/section.tsx";
import { useDraft } from "../../builder/state/context.ts";
import { getNodeDisplayName } from "../../canvas/graph.ts";
import { Select } from "../../ui/select.tsx";

const RESULT_OPTIONS: { value: string; label: string; mock: Mock }[] = [
  { value: "200", label: "Answers", mock: {} },
  { value: "404", label: "Fails with 404", mock: { status: 404 } },
  { value: "409", label: "Fails with 409", mock: { status: 409 } },
  { value: "500", label: "Fails with 500", mock: { status: 500 } },
  { value: "timeout", label: "Times out", mock: { error: "timeout" } },
  { value: "network", label: "Cannot be reached", mock: { error: "network" } },
];

const TRANSFER_OPTIONS = [
  { value: "answered", label: "Is answered" },
  { value: "busy", label: "Is busy" },
  { value: "no-answer", label: "Is not answered" },
  { value: "failed", label: "Fails" },
  { value: "abandoned", label: "The caller hangs up" },
];

function getResultOption({ status = 200, error }: Mock): string {
  if (error && error !== "status") return error;
  return String(status < 300 ? 200 : status);
}

/**
 * Replaces a mock's rows. A single row is stored unwrapped and reused for every request. Multiple rows are consumed in
 * order.
 */
function replaceRows<Row>(
  rowsByKey: Record<string, Row | Row[]> = {},
  key: string,
  rows: Row[],
): Record<string, Row | Row[]> {
  const { [key]: _replaced, ...others } = rowsByKey;
  const [first] = rows;
  return first === undefined ? others : { ...others, [key]: rows.length > 1 ? rows : first };
}

export function MocksForm({
  value: { tools = {}, transfers = {} },
  onChange,
}: FormProps<ScenarioConfig>): ReactElement {
  const draft = useDraft((document: VoiceDocument) => document);
  const sources = [
    ...(draft.tools ?? []).map(({ name }) => ({ key: name, title: name })),
    ...draft.nodes
      .filter((node) => node.type === "request" && !node.tool && node.wait !== false)
      .map((node) => ({ key: node.id, title: getNodeDisplayName(node) })),
  ];
  return (
    <>
      {sources.map(({ key, title }) => (
        <CollapsibleSection key={key} title={`Mock: ${title}`}>
          <Rows<Mock>
            itemLabel="response"
            rows={[getOwnProperty(tools, key) ?? []].flat()}
            emptyRow={{}}
            onChange={(rows) => onChange({ tools: replaceRows(tools, key, rows) })}
          >
            {(mock, onRowChange, name) => (
              <div className="grid grid-cols-1 gap-2 pb-2">
                <Select
                  aria-label={`Result of ${name}`}
                  value={getResultOption(mock)}
                  options={RESULT_OPTIONS}
                  onChange={(next) =>
                    onRowChange({
                      response: mock.response,
                      ...RESULT_OPTIONS.find(({ value }) => value === next)?.mock,
                    })
                  }
                />
                {getResultOption(mock) === "200" && (
                  <JsonField
                    label="Body"
                    value={mock.response}
                    onChange={(response) => onRowChange({ ...mock, response, request: undefined })}
                  />
                )}
              </div>
            )}
          </Rows>
        </CollapsibleSection>
      ))}
      {draft.nodes
        .filter(({ type }) => type === "transfer")
        .map((node) => (
          <CollapsibleSection key={node.id} title={`Transfer: ${getNodeDisplayName(node)}`}>
            <Group label="Results" hint="With none, it is answered.">
              <Rows
                itemLabel="result"
                rows={[getOwnProperty(transfers, node.id) ?? []].flat()}
                emptyRow="busy"
                onChange={(rows) => onChange({ transfers: replaceRows(transfers, node.id, rows) })}
              >
                {(result, onRowChange, name) => (
                  <Select aria-label={name} value={result} options={TRANSFER_OPTIONS} onChange={onRowChange} />
                )}
              </Rows>
            </Group>
          </CollapsibleSection>
        ))}
    </>
  );
}
