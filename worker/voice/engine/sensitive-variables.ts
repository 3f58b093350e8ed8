import type { Json, JsonObject } from "../../graph/json.ts";
import { getPathRoot } from "../../graph/path.ts";
import { type Flow, memoizeByFlow } from "./flow.ts";
import { describeNode } from "./nodes/registry.ts";
import { getReferencedNames } from "./scope.ts";
import { MASK } from "./trace.ts";

/**
 * Returns the variables declared `sensitive`, and those transitively derived from them through `set` nodes or
 * `options`.
 */
const getSensitiveSet = memoizeByFlow((flow): ReadonlySet<string> => {
  const variables = [...flow.variables.values()];
  const names = new Set(variables.filter(({ sensitive }) => sensitive).map(({ name }) => name));
  if (names.size === 0) return names;
  const assignments = [
    ...variables.map(({ name, options }) => ({ variable: name, value: options })),
    ...flow.document.nodes.flatMap((node) => describeNode(node).assignments ?? []),
  ];
  const copies = Map.groupBy(
    assignments.flatMap(({ variable, value }) => getReferencedNames(value).map((from) => ({ from, to: variable }))),
    ({ from }) => from,
  );
  // A Set iterator also visits entries added during iteration.
  for (const name of names) for (const { to } of copies.get(name) ?? []) names.add(to);
  return names;
});

export function getSensitiveNames(flow: Flow): string[] {
  return [...getSensitiveSet(flow)];
}

export function isSensitive(flow: Flow, path: string): boolean {
  return getSensitiveSet(flow).has(getPathRoot(path));
}

/** Keys may be paths. A cleared value stays null. */
export function redactSensitiveVariables(flow: Flow, variables: JsonObject): JsonObject {
  if (getSensitiveSet(flow).size === 0) return variables;
  const redactValue = (path: string, value: Json): Json => (value !== null && isSensitive(flow, path) ? MASK : value);
  return Object.fromEntries(Object.entries(variables).map(([path, value]) => [path, redactValue(path, value)]));
}
