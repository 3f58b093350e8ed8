const MAX_LENGTH = 64;

/** Converts `text` to a valid id or variable name: `Café order #2` becomes `Cafe_order_2`. */
export function toIdentifier(text: string, fallback: string): string {
  if (/^[A-Za-z_]\w*$/.test(text) && text !== "__proto__") return text;
  const words =
    text
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .match(/[A-Za-z0-9]+/g) ?? [];
  return (words.length === 0 || /^\d/.test(words[0] ?? "") ? [fallback, ...words] : words).join("_");
}

/** Returns an allocator of unique names of at most `MAX_LENGTH` characters. Duplicates get a numeric suffix. */
export function createNameAllocator(reserved: Iterable<string> = []): (requestedName: string) => string {
  const usedNames = new Set(reserved);
  const lastSuffixes = new Map<string, number>();
  return (requestedName) => {
    const base = requestedName.slice(0, MAX_LENGTH);
    let name = base;
    let suffix = lastSuffixes.get(base) ?? 1;
    while (usedNames.has(name)) name = `${base.slice(0, MAX_LENGTH - `_${++suffix}`.length)}_${suffix}`;
    lastSuffixes.set(base, suffix);
    usedNames.add(name);
    return name;
  };
}

/** Returns an allocator of unique tool names that every provider accepts. A valid, unused name is unchanged. */
export function createToolNameAllocator(reserved: Iterable<string> = []): (requestedName: string) => string {
  const allocateName = createNameAllocator(reserved);
  return (requestedName) => allocateName(requestedName.replace(/[^\w-]+/g, "_").replace(/^(?![A-Za-z_])/, "_"));
}
