/**
 * Creates a set from whitespace-separated words. Lexicons are sets and maps because a word such as "constructor" would
 * match a plain object's prototype.
 */
export function createWordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** Maps each whitespace-separated word of a group to the group's key. */
export function createWordGroups<Key extends string>(groups: Record<Key, string>): ReadonlyMap<string, Key> {
  const entries = Object.entries(groups) as [Key, string][];
  return new Map(entries.flatMap(([key, words]) => [...createWordSet(words)].map((word) => [word, key] as const)));
}

/** Maps each word to `first + index * step`. Alternative spellings of a word are separated by `/`. */
export function enumerateWords(words: string, first: number, step = 1): [string, number][] {
  return [...createWordSet(words)].flatMap((spellings, index) =>
    spellings.split("/").map((word): [string, number] => [word, first + index * step]),
  );
}

/** Returns the token count of the longest phrase that starts at `startIndex`, or 0. */
export type PhraseSet = (words: readonly string[], startIndex: number) => number;

/** Creates a matcher from comma-separated phrases, in which `a/b` matches either word. */
export function createPhraseSet(phrases: string): PhraseSet {
  const byFirstWord = new Map<string, string[][][]>();
  for (const phrase of phrases.split(",")) {
    const slots = (phrase.match(/\S+/g) ?? []).map((slot) => slot.split("/"));
    for (const first of slots[0] ?? []) byFirstWord.set(first, [...(byFirstWord.get(first) ?? []), slots]);
  }
  return (words, startIndex) => {
    let maxLength = 0;
    for (const slots of byFirstWord.get(words[startIndex] ?? "") ?? []) {
      const isMatch = slots.every((slot, index) => slot.includes(words[startIndex + index] ?? ""));
      if (isMatch) maxLength = Math.max(maxLength, slots.length);
    }
    return maxLength;
  };
}

/** A minimal stemmer that matches "leave" with "leaving" and "transfer" with "transferred". */
export function stemWord(word: string): string {
  const root = toSingular(word);
  return root.length < 5 ? root.replace(/(?<=..)e$/, "") : root.replace(/(?:ing|ed|e)$/, "").replace(/(.)\1$/, "$1");
}

/** Strips a regular plural suffix. */
export function toSingular(word: string): string {
  if (word.length < 4 || !word.endsWith("s") || word.endsWith("ss")) return word;
  return word.endsWith("ies") ? `${word.slice(0, -3)}y` : word.slice(0, -1);
}
