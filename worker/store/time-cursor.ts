import { type Column, type SQL, sql } from "drizzle-orm";

/** Encodes a keyset pagination cursor for newest-first lists. `time` contains no `_`, but `id` may. */
export function encodeTimeCursor(time: string, id: string): string {
  return `${time}_${id}`;
}

export function buildCursorFilter(time: Column, id: Column, cursor: string | undefined): SQL | undefined {
  if (!cursor) return undefined;
  const [at, ...rest] = cursor.split("_");
  return sql`(${time}, ${id}) < (${at}, ${rest.join("_")})`;
}
