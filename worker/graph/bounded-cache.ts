/** Memoizes `compute` by `source`. Evicts the oldest entries when the keys total more than `capacity` characters. */
export function memoizeBounded<Result>(
  capacity: number,
  compute: (source: string) => Result,
): (source: string) => Result {
  const cache = new Map<string, Result>();
  let characterCount = 0;
  return (source) => {
    const cached = cache.get(source);
    if (cached !== undefined) return cached;
    const result = compute(source);
    cache.set(source, result);
    characterCount += source.length;
    if (characterCount <= capacity) return result;
    // Evict down to half of `capacity`: Map iteration scans deleted entries, so single evictions would be quadratic.
    for (const oldestKey of cache.keys()) {
      if (characterCount <= capacity / 2) break;
      cache.delete(oldestKey);
      characterCount -= oldestKey.length;
    }
    return result;
  };
}
