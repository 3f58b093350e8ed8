import type { Edge } from "@xyflow/react";
import type { EdgeStyle } from "./appearance.ts";
import { getAppearance, getEdgeStyle } from "./appearances.ts";
import { buildEdgePath, type EdgePath, getEndpoints } from "./edge-path.ts";
import { dedupeById, getHighlight, type Scene } from "./elements.ts";
import { CARD_SIZE, getNoteBox, ORIGIN } from "./geometry.ts";
import { type GraphNode, getNodeDisplayName, type Point } from "./graph.ts";
import { computeLaneOffsets, LABEL_SIZE } from "./lanes.ts";
import type { Highlight } from "./overlay.ts";

type LinkData = Highlight &
  EdgePath & {
    edgeStyle: EdgeStyle;
    text: string;
    width: number;
    isHighlighted: boolean;
    /** The target label of an edge that has no target node. */
    terminalLabel?: string;
    /** The ID of the node that `offset` is relative to. */
    anchor: string;
    offset: number;
  };

export type LinkElement = Edge<LinkData, "link">;

/**
 * Returns a function that builds one canvas's edge elements. Lane offsets are cached until a position or size changes.
 */
export function createLinkBuilder(): (scene: Scene) => LinkElement[] {
  let cache = { shape: [] as unknown[], offsets: [] as number[] };

  return ({ document, overlay, selection }) => {
    const appearance = getAppearance(document.kind);
    const [selected, highlightedIds] = [new Set(selection.edges), new Set(overlay?.highlightedEdges)];
    const nodes = new Map(dedupeById(document.nodes).map((node) => [node.id, node]));
    const edges = dedupeById(document.edges ?? []);
    const [outgoingEdges, incomingEdges] = [Map.groupBy(edges, ({ from }) => from), Map.groupBy(edges, ({ to }) => to)];

    const resolvedEdges = edges.flatMap((edge) => {
      const [source, target, id = ""] = [nodes.get(edge.from), nodes.get(edge.to), edge.id];
      if (!source) return [];
      const siblings = outgoingEdges.get(edge.from) ?? [];
      const anchor = target && siblings.length >= (incomingEdges.get(edge.to)?.length ?? 0) ? target : source;
      const edgeStyle = getEdgeStyle(appearance, edge.type);
      const terminalLabel = target ? undefined : (appearance.terminals?.get(edge.to) ?? "Nowhere");
      const highlight = getHighlight(overlay?.edges, id);
      const text = edge.label || edgeStyle.getSummary(edge, siblings, source) || "";
      const link = {
        source: getNodePosition(source),
        target: target && getNodePosition(target),
        anchor: getNodePosition(anchor),
        labelWidth: estimateLabelWidth(edgeStyle, [text, terminalLabel && `↩ ${terminalLabel} `, highlight?.badge]),
      };
      return [{ id, source, target, anchor, edgeStyle, terminalLabel, mark: highlight, text, link }];
    });

    const cards = [...nodes.values()].map(getNodePosition);
    const links = resolvedEdges.map(({ link }) => link);
    const shape = [document.notes, ...cards, ...links.flatMap(Object.values)];
    if (shape.length !== cache.shape.length || shape.some((part, index) => part !== cache.shape[index])) {
      cache = { shape, offsets: computeLaneOffsets(cards, document.notes?.map(getNoteBox) ?? [], links) };
    }

    return resolvedEdges.map(
      ({ id, source, target, anchor, edgeStyle, terminalLabel, mark: highlight, text, link }, index) => {
        const offset = cache.offsets[index] ?? 0;
        const path = buildEdgePath(
          getEndpoints(link.source, link.target),
          link.anchor.x + CARD_SIZE.width / 2 + offset,
        );
        return {
          id,
          type: "link",
          source: source.id,
          target: (target ?? source).id,
          selected: selected.has(id),
          reconnectable: target ? "target" : false,
          zIndex: selected.has(id) || highlightedIds.has(id) ? 0 : -1,
          ariaLabel: `${edgeStyle.title} edge from ${getNodeDisplayName(source)} to ${target ? getNodeDisplayName(target) : terminalLabel}`,
          data: {
            ...path,
            ...highlight,
            edgeStyle,
            text,
            terminalLabel,
            width: link.labelWidth,
            isHighlighted: highlightedIds.has(id),
            anchor: anchor.id,
            offset,
          },
        };
      },
    );
  };
}

function getNodePosition(node: GraphNode): Point {
  return node.position ?? ORIGIN;
}

/** Estimates the label's width for a wide font. The rendered label shrinks to fit its text. */
function estimateLabelWidth(edgeStyle: EdgeStyle, parts: (string | undefined)[]): number {
  const characterCount = parts.filter(Boolean).join("  ").length;
  return characterCount && Math.min(LABEL_SIZE.maxWidth, Math.round(characterCount * 6.6) + (edgeStyle.icon ? 44 : 28));
}
