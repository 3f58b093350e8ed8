import { z } from "zod";
import type { Env } from "../../env.ts";
import { isDataEntry, type StorageChunk, type StorageCursor } from "./object-storage.ts";
import { PAGE_BYTES, type Section, type SectionPage } from "./section.ts";

const OBJECTS_PER_PAGE = 100;
const CONCURRENCY = 10;

const entrySchema = z.union([
  z.strictObject({ key: z.string(), value: z.unknown() }),
  z.strictObject({ table: z.string(), row: z.record(z.string(), z.union([z.string(), z.number(), z.null()])) }),
]);

const chunkSchema = z.strictObject({
  name: z.string(),
  entries: z.array(entrySchema),
  isFirst: z.boolean(),
  isLast: z.boolean(),
});

type NamedChunk = StorageChunk & { name: string };

export interface ObjectIndex<Row> {
  binding: "RUN" | "CHAT";
  /**
   * Selects one row per object, since Durable Objects cannot be enumerated. Must select `rowid` and end in a
   * WHERE clause.
   */
  query: string;
  getObjectName(row: Row): string;
}

/**
 * Creates a backup section for a Durable Object class. An object larger than one chunk is split, and each non-final
 * chunk ends its page.
 */
export function createObjectSection<Row>(name: string, objectIndex: ObjectIndex<Row>): Section<NamedChunk> {
  return {
    name,
    item: chunkSchema,
    async read(env, after) {
      const page = await readObjects(env, objectIndex, after);
      // Empty objects are omitted: they stay empty after a restore, so every restore would count them as added.
      return { ...page, items: page.items.filter(({ isFirst, entries }) => !isFirst || entries.some(isDataEntry)) };
    },
    async write(env, chunks) {
      const restores = chunks.map(
        async (chunk) => (await env[objectIndex.binding].getByName(chunk.name).restore(chunk)) && chunk.isLast,
      );
      return (await Promise.all(restores)).filter(Boolean).length;
    },
  };
}

async function readObjects<Row>(
  env: Env,
  objectIndex: ObjectIndex<Row>,
  after: string,
): Promise<SectionPage<NamedChunk>> {
  const [firstRowid, storageCursor] = decodeCursor(after);
  const { results: rows } = await env.DB.prepare(`${objectIndex.query} AND rowid >= ? ORDER BY rowid LIMIT ?`)
    .bind(firstRowid, OBJECTS_PER_PAGE)
    .all<Row & { rowid: number }>();
  async function dumpObject(row: Row & { rowid: number }) {
    const name = objectIndex.getObjectName(row);
    const start = row.rowid === firstRowid ? storageCursor : undefined;
    return { name, rowid: row.rowid, isFirst: !start, ...(await env[objectIndex.binding].getByName(name).dump(start)) };
  }
  const items: NamedChunk[] = [];
  let totalLength = 0;
  for (let index = 0; index < rows.length; index += CONCURRENCY) {
    const dumps = await Promise.all(rows.slice(index, index + CONCURRENCY).map(dumpObject));
    for (const { name, rowid, isFirst, entries, next } of dumps) {
      items.push({ name, entries, isFirst, isLast: !next });
      totalLength += JSON.stringify(entries).length;
      if (next) return { items, after: encodeCursor(rowid, next) };
      if (totalLength > PAGE_BYTES || items.length === OBJECTS_PER_PAGE)
        return { items, after: encodeCursor(rowid + 1) };
    }
  }
  return { items };
}

/** Encodes the object's index row and the last entry read from it: a rowid and table, or a key. */
function encodeCursor(row: number, [name, rowid]: StorageCursor | [] = []): string {
  return name === undefined ? String(row) : `${row}/${rowid ?? ""}/${name}`;
}

function decodeCursor(cursor: string): [row: number, within?: StorageCursor] {
  const [, row = 0, rowid, name] = /^(\d+)(?:\/(\d*)\/(.*))?$/s.exec(cursor) ?? [];
  if (name === undefined) return [Number(row)];
  return [Number(row), rowid ? [name, Number(rowid)] : [name]];
}
