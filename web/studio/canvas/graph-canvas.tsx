import {
  Background,
  ConnectionLineType,
  type EdgeChangeset,
  MiniMap,
  type NodeChangeset,
  ReactFlow,
  type ReactFlowProps,
  SelectionMode,
  useViewportStore,
} from "@xyflow/react";
import {
  type ReactElement,
  type ReactNode,
  useCallback,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
} from "react";
import "./canvas.css";
import { joinClasses } from "../ui/classes.ts";
import { updateDraggedEdges } from "./dragged-edges.ts";
import { EdgeLine } from "./edge-line.tsx";
import { buildNodeElements, type CardElement, NOTE_PREFIX, type NoteElement } from "./elements.ts";
import type { GraphDocument, Point, Selection } from "./graph.ts";
import { LowDetailContext } from "./level-of-detail.ts";
import { createLinkBuilder, type LinkElement } from "./link-elements.ts";
import { NodeCard } from "./node-card.tsx";
import { NoteCard } from "./note-card.tsx";
import type { Overlay } from "./overlay.ts";
import { useStableElements } from "./use-stable-elements.ts";
import { getMinZoom, useViewportControls, ZOOM } from "./use-viewport-controls.ts";
import { ViewControls } from "./view-controls.tsx";

export type FlowGestures = ReactFlowProps<CardElement | NoteElement, LinkElement>;

interface GraphCanvasProps {
  /** The document to render. Must have a position for each node and an ID for each edge. */
  document: GraphDocument;
  overlay?: Overlay;
  selection: Selection;
  onSelect(change: (selection: Selection) => Selection): void;
  /** Called when a drag ends, with positions by element id. Without it the canvas is read-only. */
  onMove?(positions: ReadonlyMap<string, Point>): void;
  gestures?: FlowGestures;
  /** Additional buttons, rendered after the zoom buttons. */
  controls?: ReactNode;
  children?: ReactNode;
}

const NODE_TYPES = { card: NodeCard, note: NoteCard };
const EDGE_TYPES = { link: EdgeLine };
const NO_DRAG: ReadonlyMap<string, Point> = new Map();
const MULTI_SELECT_KEYS = ["Shift", "Meta", "Control"];
const MINIMAP_SIZE = { width: 144, height: 96 };
/**
 * Node count above which off-screen nodes are unmounted. Up to it, they remain in the DOM for keyboard and screen
 * reader access.
 */
const VIRTUALIZATION_THRESHOLD = 100;

/** Renders a workflow of any kind. Requires a `ReactFlowProvider` ancestor. */
export function GraphCanvas(props: GraphCanvasProps): ReactElement {
  const { document, overlay, selection, onSelect, onMove, gestures, controls, children } = props;
  const [draggedPositions, setDraggedPositions] = useState(NO_DRAG);
  const scene = useMemo(() => ({ document, overlay, selection }), [document, overlay, selection]);
  const [buildLinks] = useState(createLinkBuilder);
  const committedNodes = useStableElements(useMemo(() => buildNodeElements(scene), [scene]));
  const committedEdges = useStableElements(useMemo(() => buildLinks(scene), [buildLinks, scene]));
  const committedPositions = useMemo(
    () => new Map(committedNodes.map(({ id, position }) => [id, position])),
    [committedNodes],
  );
  const edges = useMemo(
    () => updateDraggedEdges(committedEdges, draggedPositions, committedPositions),
    [committedEdges, draggedPositions, committedPositions],
  );
  const nodes = useMemo(
    () =>
      committedNodes.map((node) => {
        const position = draggedPositions.get(node.id);
        return position ? { ...node, position } : node;
      }),
    [committedNodes, draggedPositions],
  );

  const minZoom = useMemo(() => getMinZoom(document), [document]);
  const viewportControls = useViewportControls();
  const documentRef = useRef(document);
  documentRef.current = document;
  const fitView = useCallback(() => viewportControls.fitView(documentRef.current), [viewportControls]);
  const [isInitialized, setIsInitialized] = useState(false);
  const width = useViewportStore((viewport) => viewport.width);
  const canShowMinimap = useViewportStore((viewport) => viewport.width > 560 && viewport.height > 500);
  const isLowDetail = useViewportStore((viewport) => viewport.transform[2] < ZOOM.lowDetail);
  const followLiveNode = useEffectEvent((id: string) => {
    const position = document.nodes.find((node) => node.id === id)?.position;
    if (position) viewportControls.reveal(position, 0);
  });
  useEffect(() => {
    if (isInitialized && width > 0 && overlay?.liveNode) followLiveNode(overlay.liveNode);
  }, [isInitialized, width, overlay?.liveNode]);

  const onNodesChange = useCallback(
    (changes: NodeChangeset<CardElement | NoteElement>) => {
      const selectionChanges = changes.getByType("select");
      if (selectionChanges.length > 0) onSelect((previous) => applyNodeSelection(previous, selectionChanges));
      const moves = changes.getByType("position");
      if (moves.length === 0) return;
      const positions = new Map(moves.flatMap(({ id, position }) => (position ? [[id, position]] : [])));
      if (moves.some((move) => move.dragging)) return setDraggedPositions(positions);
      onMove?.(positions);
      setDraggedPositions(NO_DRAG);
    },
    [onSelect, onMove],
  );
  const onEdgesChange = useCallback(
    (changes: EdgeChangeset<LinkElement>) => {
      const selectionChanges = changes.getByType("select");
      if (selectionChanges.length > 0)
        onSelect((previous) => ({ ...previous, edges: applySelectionChanges(previous.edges, selectionChanges) }));
    },
    [onSelect],
  );

  return (
    <LowDetailContext value={isLowDetail}>
      <ReactFlow
        aria-label="Workflow canvas"
        className={joinClasses(!isInitialized && "invisible", isLowDetail && "canvas-low-detail")}
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        onNodesChange={onNodesChange}
        onEdgesChange={onEdgesChange}
        onInit={() => {
          viewportControls.setInitialView(documentRef.current);
          setIsInitialized(true);
        }}
        nodesDraggable={Boolean(onMove)}
        nodesConnectable={Boolean(onMove)}
        edgesFocusable={false}
        // An elevated edge would cover the source handle and block new connections.
        elevateEdgesOnSelect={false}
        onlyRenderVisibleElements={nodes.length > VIRTUALIZATION_THRESHOLD}
        minZoom={minZoom}
        maxZoom={ZOOM.max}
        panOnScroll
        zoomOnDoubleClick={false}
        connectOnClick={false}
        connectionLineType={ConnectionLineType.SmoothStep}
        selectionMode={SelectionMode.Partial}
        multiSelectionKeyCode={MULTI_SELECT_KEYS}
        deleteKeyCode={null}
        panActivationKeyCode={null}
        {...gestures}
      >
        {!isLowDetail && <Background gap={20} size={1.5} />}
        <ViewControls onFit={fitView}>{controls}</ViewControls>
        {canShowMinimap && nodes.length > 0 && (
          <MiniMap pannable zoomable ariaLabel="Minimap" nodeBorderRadius={16} style={MINIMAP_SIZE} />
        )}
        {children}
      </ReactFlow>
    </LowDetailContext>
  );
}

interface SelectionChange {
  id: string;
  selected: boolean;
}

function applyNodeSelection(previous: Selection, selectionChanges: readonly SelectionChange[]): Selection {
  const { nodes = [], notes = [] } = Object.groupBy(selectionChanges, ({ id }) =>
    id.startsWith(NOTE_PREFIX) ? "notes" : "nodes",
  );
  const noteChanges = notes.map(({ id, selected }) => ({ id: id.slice(NOTE_PREFIX.length), selected }));
  return {
    ...previous,
    nodes: applySelectionChanges(previous.nodes, nodes),
    notes: applySelectionChanges(previous.notes, noteChanges),
  };
}

function applySelectionChanges(previous: readonly string[], selectionChanges: readonly SelectionChange[]): string[] {
  const ids = new Set(previous);
  for (const { id, selected } of selectionChanges) {
    if (selected) ids.add(id);
    else ids.delete(id);
  }
  return [...ids];
}
