/** Maximum characters per chunk. A stored value is limited to 2 MB, and a character uses up to two bytes. */
const CHUNK_LENGTH = 500_000;

/** Pads `index` to `digitCount` digits, so that keys are listed in numeric order. */
export function formatKeyIndex(index: number, digitCount: number): string {
  return String(index).padStart(digitCount, "0");
}

/** Splits `text` into storage entries. Each key is `prefix`, which must not end in a digit, and a chunk index. */
export function splitIntoChunks(
  text: string,
  { prefix, digitCount, firstIndex = 0 }: { prefix: string; digitCount: number; firstIndex?: number },
): [key: string, chunk: string][] {
  const entries: [string, string][] = [];
  for (let offset = 0; offset < text.length; offset += CHUNK_LENGTH)
    entries.push([
      prefix + formatKeyIndex(firstIndex + entries.length, digitCount),
      text.slice(offset, offset + CHUNK_LENGTH),
    ]);
  return entries;
}

/** Concatenates chunks of any length, and returns the texts keyed by prefix. `entries` must be in key order. */
export function joinChunks(entries: Iterable<[key: string, chunk: string]>): Map<string, string> {
  const texts = new Map<string, string>();
  for (const [key, chunk] of entries) {
    const prefix = key.replace(/\d+$/, "");
    texts.set(prefix, (texts.get(prefix) ?? "") + chunk);
  }
  return texts;
}
