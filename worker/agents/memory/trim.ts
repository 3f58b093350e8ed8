import { type Exchange, type MemoryLimit, measureSize, stripToolCalls } from "./exchange.ts";

/**
 * Returns the exchanges within `limit`, oldest first. `firstExchange`, passed for `drop_middle`, has priority, but is
 * shortened if that lets the newest exchange be included.
 * Iteration of `newestFirst` stops at the limit, so the cost of a turn is independent of the chat's length.
 */
export function trimExchanges<Item extends Exchange>(
  newestFirst: Iterable<Item>,
  limit: MemoryLimit,
  firstExchange?: Item,
): Item[] {
  let remainingBudget = limit.max;
  const measureExchange = ({ messages }: Exchange): number => measureSize(messages, limit.type);
  const shortenExchange = (item: Item): Item => ({ ...item, ...stripToolCalls(item) });

  /** Selects the first of `variants` that leaves at least `reserved` of the budget, and deducts its size. */
  function allocateBudget(variants: Item[], reserved = 0): Item | undefined {
    const variant = variants.find((item) => measureExchange(item) + reserved <= remainingBudget);
    if (variant) remainingBudget -= measureExchange(variant);
    return variant;
  }

  function allocateFirstExchange(first: Item, newest: Item): Item | undefined {
    const short = shortenExchange(first);
    const variants = [first, short, { ...short, messages: short.messages.slice(0, 1) }];
    return (
      (first.id === newest.id ? undefined : allocateBudget(variants, measureExchange(shortenExchange(newest)))) ??
      allocateBudget(variants)
    );
  }

  let head: Item | undefined;
  const tail: Item[] = [];
  for (const item of newestFirst) {
    if (firstExchange && tail.length === 0) head = allocateFirstExchange(firstExchange, item);
    if (item.id === head?.id) break;
    const retained = allocateBudget([item]) ?? allocateBudget([shortenExchange(item)]);
    if (retained) tail.push(retained);
    if (retained !== item) break;
  }
  return [...(head ? [head] : []), ...tail.reverse()];
}
