/** Assigns a unique `id` to each edge that has none. Deterministic for the same `edges`. */
export function assignEdgeIds<Edge extends { id?: string }>(edges: readonly Edge[]): (Edge & { id: string })[] {
  const usedIds = new Set(edges.map((edge) => edge.id));
  let counter = 0;
  function allocateId(): string {
    while (usedIds.has(`e${++counter}`));
    return `e${counter}`;
  }
  return edges.map((edge) => ({ ...edge, id: edge.id ?? allocateId() }));
}
