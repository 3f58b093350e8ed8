const CHUNK_LENGTH = 1024 * 1024;

/** The storage key that is set between the first and the last chunk of a restore. */
export const RESTORING_KEY = "restoring";

/** One storage entry: a key-value pair or a table row. */
export type Entry = { key: string; value: unknown } | { table: string; row: Record<string, string | number | null> };

/** The last entry that was read: a key, or a table and a rowid. */
export type StorageCursor = [key: string] | [table: string, rowid: number];

export type StorageChunk = { entries: Entry[]; isFirst: boolean; isLast: boolean };

/** A Durable Object whose storage is included in exports. */
export interface ExportableObject {
  dump(after?: StorageCursor): Promise<{ entries: Entry[]; next?: StorageCursor }>;
  /** Writes `chunk` to storage. Returns false, and writes nothing, if the object already has data. */
  restore(chunk: StorageChunk): Promise<boolean>;
}

export function dumpChunk(
  storage: DurableObjectStorage,
  after?: StorageCursor,
): { entries: Entry[]; next?: StorageCursor } {
  const entries: Entry[] = [];
  let totalLength = 0;
  let last = after;
  for (const [entry, cursor] of iterateEntries(storage, after)) {
    if (totalLength > CHUNK_LENGTH) return { entries, next: last };
    entries.push(entry);
    totalLength += JSON.stringify(entry).length;
    last = cursor;
  }
  return { entries };
}

/**
 * Writes a chunk to `storage`. Accepts chunks only if the object is empty or has an incomplete restore, so existing
 * data is never merged with an export.
 */
export function restoreChunk(storage: DurableObjectStorage, { entries, isFirst, isLast }: StorageChunk): boolean {
  const { kv, sql } = storage;
  if (!kv.get(RESTORING_KEY) && !(isFirst && isStorageEmpty(storage))) return false;
  storage.transactionSync(() => {
    for (const entry of entries) {
      if ("key" in entry) kv.put(entry.key, entry.value);
      else {
        const names = Object.keys(entry.row);
        const target = `${quoteIdentifier(entry.table)} (${names.map(quoteIdentifier)})`;
        sql.exec(`INSERT OR IGNORE INTO ${target} VALUES (${names.map(() => "?")})`, ...Object.values(entry.row));
      }
    }
    if (isLast) kv.delete(RESTORING_KEY);
    else kv.put(RESTORING_KEY, true);
  });
  return true;
}

function isStorageEmpty(storage: DurableObjectStorage): boolean {
  for (const [entry] of iterateEntries(storage)) if (isDataEntry(entry)) return false;
  return true;
}

/**
 * Whether `entry` contains data. Excludes the `format` key, which an object writes on construction even when it has no
 * data.
 */
export function isDataEntry(entry: Entry): boolean {
  return !("key" in entry && entry.key === "format");
}

function* iterateEntries({ kv, sql }: DurableObjectStorage, after?: StorageCursor): Generator<[Entry, StorageCursor]> {
  if (after?.length !== 2) {
    for (const [key, value] of kv.list({ startAfter: after?.[0] })) yield [{ key, value }, [key]];
  }
  const [firstTable, firstRowid] = after?.length === 2 ? after : ["", 0];
  // The runtime's own tables begin with an underscore.
  const tables = sql.exec<{ name: string }>(
    "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB '_*' AND name NOT GLOB 'sqlite_*' AND name >= ? ORDER BY name",
    firstTable,
  );
  for (const { name: table } of tables.toArray()) {
    const query = `SELECT rowid AS _rowid, * FROM ${quoteIdentifier(table)} WHERE rowid > ? ORDER BY rowid`;
    const rows = sql.exec<Record<string, string | number | null>>(query, table === firstTable ? firstRowid : 0);
    for (const { _rowid, ...row } of rows) yield [{ table, row }, [table, Number(_rowid)]];
  }
}

function quoteIdentifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}
