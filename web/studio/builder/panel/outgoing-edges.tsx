import { ArrowDown, ArrowUp } from "lucide-react";
import { memo, type ReactElement } from "react";
import { useShallow } from "zustand/shallow";
import { getAppearance, getEdgeStyle } from "../../canvas/appearances.ts";
import type { GraphEdge } from "../../canvas/graph.ts";
import { Badge } from "../../ui/badge.tsx";
import { IconButton } from "../../ui/icon-button.tsx";
import { Section } from "../fields/section.tsx";
import { useEditor, useEditorState } from "../state/context.ts";
import { swapItems } from "../state/graph-edits.ts";
import { focusInspector } from "../surface/focus.ts";
import { useCommands } from "../surface/use-commands.ts";
import { getTargetName, TargetSelect } from "./target-select.tsx";

/** Lists a node's outgoing edges, and provides keyboard access to creating and selecting them. */
export const OutgoingEdges = memo(function OutgoingEdges({ from }: { from: string }): ReactElement {
  const [editor, commands] = [useEditor(), useCommands()];
  const edges = useEditorState(
    useShallow((state) => state.content.draft.edges?.filter((edge) => edge.from === from) ?? []),
  );
  const source = useEditorState((state) => state.content.draft.nodes.find(({ id }) => id === from));
  const appearance = getAppearance(editor.getDraft().kind);
  const types = Object.keys(appearance.edges);
  const orderedEdges = edges.filter((edge) => edge.type === editor.definition.orderedEdgeType);
  const sortedEdges = edges.toSorted((a, b) => types.indexOf(a.type) - types.indexOf(b.type));

  function renderMoveButton(edge: GraphEdge, step: 1 | -1): ReactElement {
    const neighbor = orderedEdges[orderedEdges.indexOf(edge) + step];
    return (
      <IconButton
        size="sm"
        icon={step < 0 ? ArrowUp : ArrowDown}
        label={`Try the edge to ${getTargetName(editor.getDraft(), edge.to)} ${step < 0 ? "earlier" : "later"}`}
        disabled={!neighbor}
        onClick={() =>
          neighbor && editor.edit((draft) => ({ ...draft, edges: swapItems(draft.edges ?? [], edge, neighbor) }))
        }
      />
    );
  }

  return (
    <Section
      title="Edges"
      description={orderedEdges.length > 1 && "They are tried from the top, and the first that applies is taken."}
    >
      <div className="-mt-1 grid grid-cols-1 gap-1.5">
        {sortedEdges.map((edge) => {
          const edgeStyle = getEdgeStyle(appearance, edge.type);
          const summary = edgeStyle.getSummary(edge, [edge], source);
          return (
            <div key={edge.id} className="flex items-center rounded-lg border pr-1 hover:bg-ground">
              <button
                type="button"
                className="min-w-0 flex-1 rounded-lg p-2 text-left"
                onClick={() => {
                  editor.inspect({ edges: [edge.id ?? ""] });
                  focusInspector();
                }}
              >
                <span className="flex items-center gap-2">
                  <Badge tone={edgeStyle.tone}>{edgeStyle.title}</Badge>
                  <span className="truncate font-medium">{getTargetName(editor.getDraft(), edge.to)}</span>
                </span>
                {summary && <span className="mt-1 block truncate text-xs text-muted">{summary}</span>}
              </button>
              {orderedEdges.length > 1 && orderedEdges.includes(edge) && (
                <>
                  {renderMoveButton(edge, -1)}
                  {renderMoveButton(edge, 1)}
                </>
              )}
            </div>
          );
        })}
        <TargetSelect
          aria-label="Add an edge to"
          placeholder="Add an edge to…"
          isValidTarget={(to) => editor.definition.getEdgeTypes(editor.getDraft(), from, to).length > 0}
          onChange={(to) => {
            commands.addEdge(from, to);
            focusInspector();
          }}
        />
      </div>
    </Section>
  );
});
