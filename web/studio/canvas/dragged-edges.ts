import { buildEdgePath, getEndpoints } from "./edge-path.ts";
import { CARD_SIZE, ORIGIN } from "./geometry.ts";
import type { Point } from "./graph.ts";
import type { LinkElement } from "./link-elements.ts";

/** The maximum number of edges that can be re-rendered individually within one frame. */
const MAX_UNBUNDLED_EDGES = 12;

/** Recomputes the paths of the dragged cards' edges only, preserving each lane offset. */
export function updateDraggedEdges(
  links: LinkElement[],
  draggedPositions: ReadonlyMap<string, Point>,
  committedPositions: ReadonlyMap<string, Point>,
): LinkElement[] {
  if (draggedPositions.size === 0) return links;
  const getPosition = (id: string): Point => draggedPositions.get(id) ?? committedPositions.get(id) ?? ORIGIN;
  const isMoving = ({ source, target }: LinkElement): boolean =>
    draggedPositions.has(source) || draggedPositions.has(target);
  const updatedLinks = links.map((link) => {
    const { source, target, data } = link;
    if (!data || !isMoving(link)) return link;
    const endpoints = getEndpoints(getPosition(source), data.terminalLabel ? undefined : getPosition(target));
    return {
      ...link,
      data: { ...data, ...buildEdgePath(endpoints, getPosition(data.anchor).x + CARD_SIZE.width / 2 + data.offset) },
    };
  });
  const movingLinks = updatedLinks.filter(isMoving);
  if (draggedPositions.size > 1 || movingLinks.length <= MAX_UNBUNDLED_EDGES) return updatedLinks;
  const bundles = [...Map.groupBy(movingLinks, ({ data }) => data?.edgeStyle).values()].flatMap(bundleEdges);
  return [...updatedLinks.filter((link) => !isMoving(link)), ...bundles];
}

/** Merges edges of one style into a single unlabeled path for the duration of a drag. */
function bundleEdges(links: LinkElement[]): LinkElement[] {
  const [first] = links;
  if (!first?.data) return [];
  const path = links.map(({ data }) => data?.path).join("");
  const arrow = [...new Set(links.map(({ data }) => data?.arrow))].join("");
  return [
    {
      ...first,
      data: { ...first.data, path, arrow, width: 0, isVeryLong: true, isHighlighted: false, tone: undefined },
    },
  ];
}
