/** Deep equality for JSON values. Ignores key order and `undefined` fields. */
export function isJsonEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  if (Array.isArray(a) !== Array.isArray(b)) return false;
  return getDifferingKeys(a, b).length === 0;
}

export function getDifferingKeys(a: object, b: object): string[] {
  const keys = new Set([...Object.keys(a), ...Object.keys(b)]);
  return [...keys].filter((key) => !isJsonEqual(Reflect.get(a, key), Reflect.get(b, key)));
}
