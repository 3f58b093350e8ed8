import { MousePointer2 } from "lucide-react";
import type { ReactElement } from "react";
import type { Note } from "../../canvas/graph.ts";
import { EmptyState } from "../../ui/empty-state.tsx";
import { Section } from "../fields/section.tsx";
import { TextField } from "../fields/text-field.tsx";
import { createLazyComponent } from "../lazy-modules.tsx";
import { useEditor, useEditorState } from "../state/context.ts";
import { patchItem } from "../state/graph-edits.ts";
import { INSPECTOR_ID } from "../surface/focus.ts";
import { NOTE_STYLE } from "../surface/palette.tsx";
import { InspectorHeading } from "./inspector-heading.tsx";

const NodeInspector = createLazyComponent(async () => (await import("./node-inspector.tsx")).NodeInspector);
const EdgeInspector = createLazyComponent(async () => (await import("./edge-inspector.tsx")).EdgeInspector);

export function Inspector(): ReactElement {
  return (
    <div id={INSPECTOR_ID}>
      <SelectionInspector />
    </div>
  );
}

function SelectionInspector(): ReactElement {
  const { isReadOnly } = useEditor();
  const { nodes, edges, notes } = useEditorState((state) => state.selection);
  const node = useEditorState((state) => state.content.draft.nodes.find(({ id }) => id === nodes[0]));
  const edge = useEditorState((state) => state.content.draft.edges?.find(({ id }) => id === edges[0]));
  const note = useEditorState((state) => state.content.draft.notes?.find(({ id }) => id === notes[0]));
  // A box selection includes its nodes' edges, so edges are counted only if nothing else is selected.
  const selectedCount = nodes.length + notes.length || edges.length;
  if (selectedCount > 1)
    return (
      <InspectorHeading nodeStyle={{ icon: MousePointer2, tone: "neutral" }} title={`${selectedCount} selected`} />
    );
  if (node) return <NodeInspector key={node.id} node={node} />;
  if (note) return <NoteInspector key={note.id} note={note} />;
  if (edge) return <EdgeInspector key={edge.id} edge={edge} />;
  return (
    <EmptyState icon={MousePointer2} title="Select a node or an edge">
      {isReadOnly
        ? "Its settings show here. To change them, ask an owner to make you an editor."
        : "To add the next step, drag from the dot under a card and let go on empty space."}
    </EmptyState>
  );
}

function NoteInspector({ note }: { note: Note }): ReactElement {
  const editor = useEditor();
  const updateText = (text = ""): void =>
    editor.edit((draft) => ({ ...draft, notes: patchItem<Note>(draft.notes, note.id, { text }) }), `note ${note.id}`);
  return (
    <>
      <InspectorHeading nodeStyle={NOTE_STYLE} title="Note" />
      <Section>
        <TextField
          multiline
          label="Text"
          hint="Only people who open this workflow see it."
          value={note.text || undefined}
          onChange={updateText}
        />
      </Section>
    </>
  );
}
