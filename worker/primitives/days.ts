export const DAY_MS = 86_400_000;

/** Returns the UTC date of `timestampMs` as YYYY-MM-DD. */
export function toUtcDate(timestampMs: number): string {
  return new Date(timestampMs).toISOString().slice(0, 10);
}
