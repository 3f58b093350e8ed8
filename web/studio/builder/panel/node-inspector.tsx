import { Play } from "lucide-react";
import type { ReactElement } from "react";
import { getAppearance, getNodeStyle } from "../../canvas/appearances.ts";
import type { GraphNode } from "../../canvas/graph.ts";
import { Button } from "../../ui/button.tsx";
import { NameField } from "../fields/name-field.tsx";
import { CollapsibleSection } from "../fields/section.tsx";
import { SuggestionsProvider } from "../fields/suggestions.tsx";
import { TextField } from "../fields/text-field.tsx";
import { useEditor, useEditorState } from "../state/context.ts";
import { patchItem, renameNode } from "../state/graph-edits.ts";
import { getNameError } from "../state/name-error.ts";
import { InspectorHeading, SelectionIssues } from "./inspector-heading.tsx";
import { OutgoingEdges } from "./outgoing-edges.tsx";

export function NodeInspector({ node }: { node: GraphNode }): ReactElement {
  const editor = useEditor();
  const { definition } = editor;
  const { id } = node;
  const nodeStyle = getNodeStyle(getAppearance(editor.getDraft().kind), node.type);
  const isStart = useEditorState((state) => state.content.draft.start === id);

  function updateNode(patch: Partial<GraphNode>): void {
    editor.edit(
      (draft) => ({ ...draft, nodes: patchItem(draft.nodes, id, patch) }),
      `node ${id} ${Object.keys(patch)}`,
    );
  }

  function changeNodeId(to: string): void {
    const { selection } = editor.getState();
    editor.edit((draft) => renameNode(definition, draft, id, to));
    editor.setState({
      selection: { ...selection, nodes: selection.nodes.map((other) => (other === id ? to : other)) },
    });
  }

  return (
    <SuggestionsProvider getSuggestions={() => definition.getSuggestions(editor.getDraft(), node)}>
      <InspectorHeading nodeStyle={nodeStyle} title={nodeStyle.title}>
        {definition.hasStart && !isStart && (
          <Button
            size="sm"
            variant="ghost"
            icon={Play}
            onClick={() => editor.edit((draft) => ({ ...draft, start: id }))}
          >
            Start here
          </Button>
        )}
      </InspectorHeading>
      <div className="px-4 pt-4">
        <TextField label="Name" placeholder={id} value={node.label} onChange={(label) => updateNode({ label })} />
      </div>
      <definition.NodeForm value={node} onChange={updateNode} />
      {!nodeStyle.noOutput && <OutgoingEdges from={id} />}
      <CollapsibleSection title="ID">
        <NameField
          label="Node ID"
          hint="How the API and logs name this node."
          value={id}
          check={(name) =>
            getNameError(
              name,
              editor.getDraft().nodes.map((other) => other.id),
            )
          }
          onRename={changeNodeId}
        />
      </CollapsibleSection>
      <SelectionIssues matches={(issue) => issue.nodeId === id} />
    </SuggestionsProvider>
  );
}
