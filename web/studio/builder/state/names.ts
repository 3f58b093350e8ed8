/** Returns `baseName` if it is not in `usedNames`; otherwise adds the first unused suffix of `_2`, `_3` and so on. */
export function generateUniqueName(baseName: string, usedNames: ReadonlySet<string | undefined>): string {
  if (!usedNames.has(baseName)) return baseName;
  const prefix = baseName.replace(/_\d+$/, "").slice(0, 120);
  let suffix = 2;
  while (usedNames.has(`${prefix}_${suffix}`)) suffix++;
  return `${prefix}_${suffix}`;
}

/** Converts a key such as `first-name` to a valid identifier. */
export function toId(text: string): string {
  const id = text
    .replace(/\W+/g, "_")
    .replace(/^[_\d]+|_+$/g, "")
    .slice(0, 120);
  return id || "value";
}
