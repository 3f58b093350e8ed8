import { ReactFlowProvider } from "@xyflow/react";
import { type ReactElement, useMemo, useRef, useState } from "react";
import { EMPTY_SELECTION, type GraphDocument } from "./graph.ts";
import { type FlowGestures, GraphCanvas } from "./graph-canvas.tsx";
import { normalizeForCanvas } from "./normalize-document.ts";
import type { Overlay } from "./overlay.ts";

interface FlowViewerProps {
  document: GraphDocument;
  overlay?: Overlay;
  /** Set inside a scrollable page, so that wheel events scroll the page instead of the canvas. */
  embedded?: boolean;
  /** Called with `undefined` unless exactly one node is selected. */
  onSelectNode?(nodeId: string | undefined): void;
}

/** A read-only canvas that fills its parent, which must have a height. */
export function FlowViewer({ document, overlay, embedded, onSelectNode }: FlowViewerProps): ReactElement {
  const normalizedDocument = useMemo(() => normalizeForCanvas(document), [document]);
  const [selection, setSelection] = useState(EMPTY_SELECTION);
  const lastSelectedId = useRef<string>(undefined);
  const gestures: FlowGestures = {
    ...(embedded && { preventScrolling: false, panOnScroll: false, zoomOnScroll: false }),
    elementsSelectable: Boolean(onSelectNode),
    onSelectionChange: ({ nodes: [first, second] }) => {
      const id = first?.type === "card" && !second ? first.id : undefined;
      if (id !== lastSelectedId.current) onSelectNode?.(id);
      lastSelectedId.current = id;
    },
  };
  return (
    <ReactFlowProvider>
      <GraphCanvas
        document={normalizedDocument}
        overlay={overlay}
        selection={selection}
        onSelect={setSelection}
        gestures={gestures}
      />
    </ReactFlowProvider>
  );
}
