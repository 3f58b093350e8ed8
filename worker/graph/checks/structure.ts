import type { Issue } from "../issue.ts";

type ElementIds = Pick<Issue, "nodeId" | "edgeId">;

/** Returns one error per duplicate in `ids`. `pluralLabel` names the elements, such as "nodes". */
export function validateUniqueNames(
  pluralLabel: string,
  ids: string[],
  getElementIds?: (id: string) => ElementIds,
): Issue[] {
  const remainingIds = new Set(ids);
  return [...new Set(ids.filter((id) => !remainingIds.delete(id)))].map((id) => ({
    code: "duplicate-id",
    severity: "error",
    message: `Multiple ${pluralLabel} have the identifier "${id}". Rename one.`,
    ...getElementIds?.(id),
  }));
}

export function validateUniqueIds(document: {
  nodes: { id: string }[];
  edges?: { id?: string }[];
  tools?: { name: string }[];
}): Issue[] {
  const { nodes, edges = [], tools = [] } = document;
  return [
    ...validateUniqueNames(
      "nodes",
      nodes.map(({ id }) => id),
      (nodeId) => ({ nodeId }),
    ),
    ...validateUniqueNames(
      "edges",
      edges.flatMap(({ id }) => id ?? []),
      (edgeId) => ({ edgeId }),
    ),
    ...validateUniqueNames(
      "tools",
      tools.map(({ name }) => name),
    ),
  ];
}

/** Returns one error per edge whose `from` or `to` is not in `nodes`. `reservedTarget` is also a valid `to`. */
export function validateEdgeEndpoints(
  edges: { id: string; from: string; to: string }[],
  nodes: { has(id: string): boolean },
  reservedTarget?: string,
): Issue[] {
  return edges
    .filter(({ from, to }) => !nodes.has(from) || (!nodes.has(to) && to !== reservedTarget))
    .map(({ id, from, to }) => ({
      code: "missing-node",
      severity: "error",
      message: `The edge from "${from}" to "${to}" references the missing node "${nodes.has(from) ? to : from}". Reconnect or delete it.`,
      edgeId: id,
    }));
}
