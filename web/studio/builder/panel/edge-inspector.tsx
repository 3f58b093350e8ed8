import { ArrowLeft, Spline } from "lucide-react";
import type { ReactElement } from "react";
import { getAppearance, getEdgeStyle } from "../../canvas/appearances.ts";
import type { GraphEdge } from "../../canvas/graph.ts";
import { Field } from "../../ui/field.tsx";
import { IconButton } from "../../ui/icon-button.tsx";
import { Section } from "../fields/section.tsx";
import { SegmentedControl } from "../fields/segmented-control.tsx";
import { SuggestionsProvider } from "../fields/suggestions.tsx";
import { TextField } from "../fields/text-field.tsx";
import { useEditor } from "../state/context.ts";
import { getValidEdgeTypes, patchItem } from "../state/graph-edits.ts";
import { focusInspector } from "../surface/focus.ts";
import { InspectorHeading, SelectionIssues } from "./inspector-heading.tsx";
import { getTargetName, TargetSelect } from "./target-select.tsx";

export function EdgeInspector({ edge }: { edge: GraphEdge }): ReactElement {
  const editor = useEditor();
  const { definition } = editor;
  const { id = "" } = edge;
  const draft = editor.getDraft();
  const appearance = getAppearance(draft.kind);
  const edgeStyle = getEdgeStyle(appearance, edge.type);
  const validTypes = new Set([edge.type, ...getValidEdgeTypes(definition, draft, edge)]);
  const types = Object.entries(appearance.edges).map(([value, { title }]) => ({
    value,
    label: title,
    disabled: !validTypes.has(value),
  }));
  const source = getTargetName(draft, edge.from);

  function updateEdge(patch: Partial<GraphEdge>): void {
    editor.edit(
      (document) => ({ ...document, edges: patchItem(document.edges, id, patch) }),
      `edge ${id} ${Object.keys(patch)}`,
    );
  }

  function changeEdgeType(type: string): void {
    const next = definition.retypeEdge?.(edge, type, draft) ?? { ...edge, type };
    editor.edit((document) => ({
      ...document,
      edges: document.edges?.map((other) => (other === edge ? next : other)),
    }));
  }

  function inspectSourceNode(): void {
    editor.inspect({ nodes: [edge.from] });
    focusInspector();
  }

  return (
    <SuggestionsProvider
      getSuggestions={() =>
        definition.getSuggestions(
          editor.getDraft(),
          editor.getDraft().nodes.find((node) => node.id === edge.from),
        )
      }
    >
      <InspectorHeading nodeStyle={{ icon: Spline, tone: edgeStyle.tone }} title={`Edge from ${source}`}>
        <IconButton size="sm" icon={ArrowLeft} label={`Back to ${source}`} onClick={inspectSourceNode} />
      </InspectorHeading>
      <Section>
        <SegmentedControl label="Edge type" options={types} value={edge.type} onChange={changeEdgeType} />
        <definition.EdgeForm key={edge.type} value={edge} onChange={updateEdge} />
      </Section>
      <Section>
        <Field label="Goes to">
          <TargetSelect
            value={edge.to}
            isValidTarget={(to) => getValidEdgeTypes(definition, editor.getDraft(), edge, to).length > 0}
            onChange={(to) => updateEdge({ to })}
          />
        </Field>
        <TextField
          label="Label"
          hint="Shown on the canvas in place of the condition."
          value={edge.label}
          onChange={(label) => updateEdge({ label })}
        />
      </Section>
      <SelectionIssues matches={(issue) => issue.edgeId === id} />
    </SuggestionsProvider>
  );
}
