import { isJsonObject } from "../../../../worker/graph/json.ts";
import { type GraphDocument, type GraphEdge, getNodeDisplayName } from "../../canvas/graph.ts";
import { getDifferingKeys } from "./same-json.ts";

export interface FieldChange {
  field: string;
  before: unknown;
  after: unknown;
}

export interface Change {
  type: "added" | "removed" | "changed";
  /** The type of the changed entity, such as `Node` or `Variable`. */
  entityType: string;
  name: string;
  fields: FieldChange[];
}

type ItemMap = Map<string, { name: string; value: object }>;

const ENTITY_TYPES = { nodes: "Node", edges: "Edge", variables: "Variable", tools: "Tool" };

/** Returns the changes that affect execution. Ignores positions, notes and edge IDs. */
export function diffDocuments(before: GraphDocument, after: GraphDocument): Change[] {
  const changes = Object.entries(ENTITY_TYPES).flatMap(([list, entityType]) =>
    diffItems(entityType, indexItems(before, list), indexItems(after, list)),
  );
  const omitted = { nodes: undefined, edges: undefined, variables: undefined, tools: undefined, notes: undefined };
  const fields = diffFields({ ...before, ...omitted }, { ...after, ...omitted });
  if (fields.length > 0) changes.unshift({ type: "changed", entityType: "Workflow", name: "settings", fields });
  return [...changes, ...diffOrder(before, after)];
}

export function diffFields(before: object, after: object, prefix = ""): FieldChange[] {
  return getDifferingKeys(before, after).flatMap((key) => {
    const [old, next]: unknown[] = [Reflect.get(before, key), Reflect.get(after, key)];
    const [oldGroup, nextGroup] = [old ?? {}, next ?? {}];
    if (isJsonObject(oldGroup) && isJsonObject(nextGroup)) {
      const nestedChanges = diffFields(oldGroup, nextGroup, `${prefix}${key}.`);
      if (nestedChanges.length > 0) return nestedChanges;
    }
    return [{ field: prefix + key, before: old, after: next }];
  });
}

function diffItems(entityType: string, before: ItemMap, after: ItemMap): Change[] {
  const changes: Change[] = [];
  for (const [key, { name, value }] of after) {
    const old = before.get(key);
    const fields = diffFields(old?.value ?? {}, value);
    if (!old || fields.length > 0) changes.push({ type: old ? "changed" : "added", entityType, name, fields });
  }
  for (const [key, { name }] of before)
    if (!after.has(key)) changes.push({ type: "removed", entityType, name, fields: [] });
  return changes;
}

function indexItems(document: GraphDocument, list: string): ItemMap {
  if (list === "edges") return indexEdges(document);
  if (list === "nodes") {
    return new Map(
      document.nodes.map((node) => [
        node.id,
        { name: getNodeDisplayName(node), value: { ...node, id: undefined, position: undefined } },
      ]),
    );
  }
  const declarations: { name: string }[] = Reflect.get(document, list) ?? [];
  return new Map(declarations.map(({ name, ...value }) => [name, { name, value }]));
}

/** Keys edges by their endpoints, because the ID of a deleted edge can be reused. */
function indexEdges({ nodes, edges = [] }: GraphDocument): ItemMap {
  const names = new Map(nodes.map((node) => [node.id, getNodeDisplayName(node)]));
  const groups = Map.groupBy(edges, ({ from, to }) => `${from} ${to}`);
  return new Map(
    [...groups].flatMap(([endpoints, group]) =>
      group.map(({ id: _, from, to, ...value }, index) => {
        const name = `${names.get(from) ?? from} → ${names.get(to) ?? to}`;
        return [`${endpoints} ${index}`, { name, value }] as const;
      }),
    ),
  );
}

/** Returns order changes. A node's outgoing edges, and globals, are evaluated in document order. */
function diffOrder(before: GraphDocument, after: GraphDocument): Change[] {
  const getSequences = ({ nodes, edges = [] }: GraphDocument): Map<string, string[]> => {
    const outgoingEdges = Map.groupBy(edges, (edge: GraphEdge) => `${edge.type} edges from ${edge.from}`);
    const targets = [...outgoingEdges].map(([name, group]) => [name, group.map((edge) => edge.to)] as const);
    return new Map([...targets, ["globals", nodes.filter((node) => "global" in node).map((node) => node.id)]]);
  };
  const previousSequences = getSequences(before);
  return [...getSequences(after)].flatMap(([name, next]): Change[] => {
    const old = previousSequences.get(name) ?? [];
    const [oldIds, newIds] = [new Set(old), new Set(next)];
    const [from, to] = [old.filter((id) => newIds.has(id)), next.filter((id) => oldIds.has(id))];
    if (from.length !== to.length || from.join() === to.join()) return [];
    return [{ type: "changed", entityType: "Order of", name, fields: [{ field: "order", before: from, after: to }] }];
  });
}
