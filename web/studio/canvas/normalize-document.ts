import { assignEdgeIds } from "../../../worker/graph/edge-ids.ts";
import type { GraphDocument } from "./graph.ts";
import { addMissingPositions } from "./layout.ts";

/** Adds any missing positions and edge IDs to `document`. */
export function normalizeForCanvas<Document extends GraphDocument>(document: Document): Document {
  return addMissingPositions(document.edges ? { ...document, edges: assignEdgeIds(document.edges) } : document);
}
