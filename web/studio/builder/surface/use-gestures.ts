import { useReactFlow } from "@xyflow/react";
import { useMemo } from "react";
import { NOTE_PREFIX } from "../../canvas/elements.ts";
import { CARD_SIZE } from "../../canvas/geometry.ts";
import type { GraphEdge, Selection } from "../../canvas/graph.ts";
import type { FlowGestures } from "../../canvas/graph-canvas.tsx";
import { toast } from "../../ui/toast.tsx";
import { useEditor } from "../state/context.ts";
import { getValidEdgeTypes, patchItem } from "../state/graph-edits.ts";
import type { MenuRequest } from "./canvas-menu.tsx";
import { focusInspector } from "./focus.ts";
import { PALETTE_MIME_TYPE } from "./palette.tsx";
import { useCommands } from "./use-commands.ts";

type Pointer = { clientX: number; clientY: number };

/** Returns the pointer handlers for an editable canvas. They are memoized, so that they cause no card to re-render. */
export function useGestures(openMenu: (request: MenuRequest) => void): FlowGestures {
  const [editor, commands, flow] = [useEditor(), useCommands(), useReactFlow()];
  return useMemo((): FlowGestures => {
    let reconnectingEdge: GraphEdge | undefined;
    const getClientPoint = ({ clientX, clientY }: Pointer): MenuRequest["point"] => ({ x: clientX, y: clientY });
    const showInspector = (): void => editor.setState({ tab: "inspector" });

    function openSelectionMenu(event: Pointer & { preventDefault(): void }, part?: keyof Selection, id = ""): void {
      event.preventDefault();
      if (part && !editor.getState().selection[part].includes(id)) editor.inspect({ [part]: [id] });
      openMenu({ about: "selection", point: getClientPoint(event) });
    }

    return {
      connectionDragThreshold: 6,
      isValidConnection: ({ source, target }) =>
        reconnectingEdge
          ? getValidEdgeTypes(editor.definition, editor.getDraft(), reconnectingEdge, target).includes(
              reconnectingEdge.type,
            )
          : editor.definition.getEdgeTypes(editor.getDraft(), source, target).length > 0,
      onConnect: ({ source, target }) => commands.addEdge(source, target),
      onConnectEnd(event, { isValid, fromNode, toNode }) {
        if (isValid) return;
        if (toNode) return toast.error("That link is not allowed between these two nodes.");
        if (reconnectingEdge || !fromNode) return;
        const pointer = "changedTouches" in event ? event.changedTouches[0] : event;
        if (pointer) openMenu({ about: "adding", point: getClientPoint(pointer), from: fromNode.id });
      },
      onReconnectStart(_, { id }) {
        reconnectingEdge = editor.getDraft().edges?.find((edge) => edge.id === id);
      },
      onReconnect: ({ id }, { target }) =>
        editor.edit((draft) => ({ ...draft, edges: patchItem(draft.edges, id, { to: target }) })),
      onReconnectEnd() {
        reconnectingEdge = undefined;
      },
      onNodeClick: showInspector,
      onEdgeClick: showInspector,
      onNodeDoubleClick: focusInspector,
      onPaneContextMenu(event) {
        event.preventDefault();
        openMenu({ about: "adding", point: getClientPoint(event) });
      },
      onNodeContextMenu: (event, { id, type }) =>
        type === "note"
          ? openSelectionMenu(event, "notes", id.slice(NOTE_PREFIX.length))
          : openSelectionMenu(event, "nodes", id),
      onEdgeContextMenu: (event, { id }) => openSelectionMenu(event, "edges", id),
      onSelectionContextMenu: (event) => openSelectionMenu(event),
      onDragOver(event) {
        if (event.dataTransfer.types.includes(PALETTE_MIME_TYPE)) event.preventDefault();
      },
      onDrop(event) {
        const item = editor.definition.palette[Number(event.dataTransfer.getData(PALETTE_MIME_TYPE))];
        const { x, y } = flow.screenToFlowPosition(getClientPoint(event));
        if (item) commands.addNode(item, { at: { x, y: y - CARD_SIZE.height / 2 } });
      },
    };
  }, [editor, commands, flow, openMenu]);
}
