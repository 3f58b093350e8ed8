import { getViewportForBounds, useReactFlow, useReactFlowStoreApi } from "@xyflow/react";
import { useMemo } from "react";
import { CARD_SIZE, getBounds, ORIGIN } from "./geometry.ts";
import type { Box, GraphDocument, Point } from "./graph.ts";

export const ZOOM = { min: 0.1, lowDetail: 0.25, readable: 0.55, max: 2 } as const;

/** Viewport padding that reserves space for the controls and for the tags above the top row. */
const PADDING = { top: "44px", right: "32px", bottom: "56px", left: "32px" } as const;

const MIN_VIEWPORT_SIZE = 200;

/** Returns a minimum zoom at which all of `document` fits in the viewport. */
export function getMinZoom(document: GraphDocument): number {
  const { width, height } = getBounds(document);
  return Math.min(ZOOM.min, MIN_VIEWPORT_SIZE / Math.max(width, height));
}

export interface ViewportControls {
  /** Fits the whole document in the viewport. */
  fitView(document: GraphDocument): void;
  /** Fits the document if the resulting zoom is at least `ZOOM.readable`; otherwise shows the start node. */
  setInitialView(document: GraphDocument): void;
  /** Centers the card at `position` if it is outside the viewport or the zoom is below `minZoom`. */
  reveal(position: Point, minZoom?: number): void;
  getCenter(): Point;
}

export function useViewportControls(): ViewportControls {
  const flow = useReactFlow();
  const { viewportStore } = useReactFlowStoreApi();
  return useMemo(() => {
    const getAnimationDuration = (): number => (matchMedia("(prefers-reduced-motion)").matches ? 0 : 250);
    const getVisibleBox = (): Box => {
      const { width, height, transform } = viewportStore.getState();
      const [x, y, zoom] = transform;
      return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
    };
    const getFittedViewport = (document: GraphDocument): Point & { zoom: number } => {
      const { width, height } = viewportStore.getState();
      return getViewportForBounds(getBounds(document), width, height, getMinZoom(document), 1, PADDING);
    };
    return {
      fitView: (document) => void flow.setViewport(getFittedViewport(document), { duration: getAnimationDuration() }),
      setInitialView(document) {
        const view = getFittedViewport(document);
        if (view.zoom >= ZOOM.readable) return void flow.setViewport(view);
        const first = document.nodes.find((node) => node.id === document.start) ?? document.nodes[0];
        const { x, y } = first?.position ?? ORIGIN;
        const { width } = viewportStore.getState();
        const zoom = width > 1000 ? 0.9 : 0.75;
        const bounds = getBounds(document);
        const centerX = bounds.width * zoom < width ? bounds.x + bounds.width / 2 : x + CARD_SIZE.width / 2;
        void flow.setViewport({ x: width / 2 - centerX * zoom, y: 56 - y * zoom, zoom });
      },
      reveal({ x, y }, minZoom = ZOOM.readable) {
        const view = getVisibleBox();
        const zoom = flow.getZoom();
        const margin = 56 / zoom;
        const isVisible =
          x >= view.x + margin &&
          y >= view.y + margin / 2 &&
          x + CARD_SIZE.width <= view.x + view.width &&
          y + CARD_SIZE.height + margin <= view.y + view.height;
        if (isVisible && zoom >= minZoom) return;
        const options = {
          zoom: zoom < minZoom ? 0.75 : zoom,
          duration: getAnimationDuration(),
          interpolate: "linear" as const,
        };
        void flow.setCenter(x + CARD_SIZE.width / 2, y + CARD_SIZE.height / 2, options);
      },
      getCenter() {
        const { x, y, width, height } = getVisibleBox();
        return { x: x + width / 2, y: y + height / 2 };
      },
    };
  }, [flow, viewportStore]);
}
