import type { Span } from "../tokenized-turn.ts";

/** A span that constrains the selection, and the indexes of the options that satisfy it. */
export interface OptionConstraint extends Span {
  optionIndexes: number[];
  isPosition?: boolean;
}

export function findOptionIndexes<Item>(items: Item[], predicate: (item: Item, index: number) => boolean): number[] {
  return items.flatMap((item, index) => (predicate(item, index) ? [index] : []));
}
