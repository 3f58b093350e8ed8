import { getTableName } from "drizzle-orm";
import { z } from "zod";
import { DEPLOYMENT_ID_KEY, RETENTION_DAYS_KEY } from "../preferences.ts";
import { SEQUENCE_RANGE } from "../schema/calls.ts";
import { type Section, type SectionPage, takeWithinPageSize } from "./section.ts";
import type { Table } from "./tables.ts";

const ROWS_PER_PAGE = 1000;

/**
 * Tables that grant access. A row missing from the exporting deployment was revoked, so a restore there must not
 * recreate it.
 */
const ACCESS_TABLES = ["users", "credentials", "invitations", "api_keys", "triggers", "webhooks"];

/** The name prefix of a preference that marks an `ACCESS_TABLES` row as restored. These markers are never exported. */
const RESTORED_PREFIX = "restored:";

const cellSchema = z.union([z.string(), z.number(), z.array(z.int())]);

type Row = Record<string, z.infer<typeof cellSchema> | null | undefined>;

export function createTableSection(table: Table): Section<Row> {
  return {
    name: table.name,
    // A column missing from an older export gets its default. An unknown column is rejected, not dropped.
    item: z.strictObject(
      Object.fromEntries(
        table.columns.map(({ name, notNull, hasDefault }) => [
          name,
          notNull && !hasDefault ? cellSchema : cellSchema.nullish(),
        ]),
      ),
    ),
    read: ({ DB }, after) => readRows(DB, table, Number(after) || 0),
    async write({ DB }, rows, { isThisDeployment }) {
      if (isThisDeployment && ACCESS_TABLES.includes(table.name)) return 0;
      if (ACCESS_TABLES.includes(table.name)) return restoreOnce(DB, table, rows);
      const acceptedRows = table.name === "preferences" ? await filterSafePreferences(DB, rows) : rows;
      if (acceptedRows.length === 0) return 0;
      const restored = isThisDeployment ? acceptedRows.map((row) => disableSharing(table, row)) : acceptedRows;
      const results = await DB.batch(restored.map((row) => buildInsertStatement(DB, table, row)));
      return results.filter(({ meta }) => meta.changes > 0).length;
    },
  };
}

/** Disables public access on a chat or workflow that is restored after being deleted from this deployment. */
function disableSharing({ name }: Table, row: Row): Row {
  if (name === "chats") return { ...row, share_token: null };
  if (name !== "workflows") return row;
  return { ...row, sharing: JSON.stringify({ ...JSON.parse(String(row.sharing)), enabled: false }) };
}

/** Restores each access row at most once. A row that is missing on a later restore has been revoked. */
async function restoreOnce(db: D1Database, table: Table, rows: Row[]): Promise<number> {
  const key = table.columns.find(({ primary }) => primary)?.name ?? "";
  const buildMarkerName = (row: Row): string => `${RESTORED_PREFIX}${table.name}:${row[key]}`;
  const markers = JSON.stringify(rows.map(buildMarkerName));
  const { results: existingMarkers } = await db
    .prepare("SELECT name FROM preferences WHERE name IN (SELECT value FROM json_each(?))")
    .bind(markers)
    .all<{ name: string }>();
  const restoredNames = new Set(existingMarkers.map(({ name }) => name));
  const [, ...results] = await db.batch([
    db.prepare("INSERT OR IGNORE INTO preferences (name) SELECT value FROM json_each(?)").bind(markers),
    ...rows
      .filter((row) => !restoredNames.has(buildMarkerName(row)))
      .map((row) => buildInsertStatement(db, table, row)),
  ]);
  return results.filter(({ meta }) => meta.changes > 0).length;
}

/** Reads row sizes first to choose the page boundary, because a row can be up to 2 MB. */
async function readRows(db: D1Database, { name, columns }: Table, after: number): Promise<SectionPage<Row>> {
  const names = columns.map((column) => `"${column.name}"`);
  const size = names.map((column) => `coalesce(octet_length(${column}), 0)`).join(" + ");
  const { results: rowSizes } = await db
    .prepare(`SELECT rowid AS sourceRowid, ${size} AS size FROM "${name}" WHERE rowid > ? ORDER BY rowid LIMIT ?`)
    .bind(after, ROWS_PER_PAGE + 1)
    .all<{ sourceRowid: number; size: number }>();
  const last = takeWithinPageSize(rowSizes.slice(0, ROWS_PER_PAGE)).at(-1);
  if (!last) return { items: [] };
  const { results } = await db
    .prepare(`SELECT ${names} FROM "${name}" WHERE rowid > ? AND rowid <= ? ORDER BY rowid`)
    .bind(after, last.sourceRowid)
    .all<Row>();
  const isLocal = (row: Row): boolean => row.name === DEPLOYMENT_ID_KEY || String(row.name).startsWith(RESTORED_PREFIX);
  const items = results.filter((row) => name !== "preferences" || !isLocal(row));
  return { items, after: last === rowSizes.at(-1) ? undefined : String(last.sourceRowid) };
}

/** Omits the retention period if this deployment has calls or runs, because it could cause their deletion. */
async function filterSafePreferences(db: D1Database, rows: Row[]): Promise<Row[]> {
  const hasHistory = await db.prepare("SELECT 1 FROM calls UNION ALL SELECT 1 FROM runs LIMIT 1").first();
  return rows.filter(({ name }) => !hasHistory || name !== RETENTION_DAYS_KEY);
}

/**
 * Builds the INSERT statement for `row`. If a row's parent is missing, the foreign key's `onDelete` action applies: the
 * column is set to null or the row is skipped.
 */
function buildInsertStatement(db: D1Database, table: Table, row: Row): D1PreparedStatement {
  const conditions = ["true"];
  const names = Object.keys(row);
  const values = names.map((name, index) => {
    const value = `?${index + 1}`;
    const fallbackKey = buildFallbackKeySql(table, name, value);
    if (fallbackKey) return `iif(${value} IN (SELECT "${name}" FROM "${table.name}"), ${fallbackKey}, ${value})`;
    const key = table.foreignKeys.find((other) => other.reference().columns[0]?.name === name);
    if (!key || row[name] === null) return value;
    const { foreignTable, foreignColumns } = key.reference();
    const hasParent = `${value} IN (SELECT "${foreignColumns[0]?.name}" FROM "${getTableName(foreignTable)}")`;
    if (key.onDelete === "set null") return `iif(${hasParent}, ${value}, NULL)`;
    conditions.push(hasParent);
    return value;
  });
  return db
    .prepare(
      `INSERT INTO "${table.name}" (${names.map((name) => `"${name}"`)})
       SELECT ${values} WHERE ${conditions.join(" AND ")} ON CONFLICT DO NOTHING`,
    )
    .bind(...Object.values(row));
}

/**
 * Returns SQL for a replacement key, used when an integer primary key that only orders rows is already in use. The
 * restored row then sorts last, or, for a call, last within its millisecond.
 */
function buildFallbackKeySql({ name: table, columns, indexes }: Table, name: string, key: string): string | undefined {
  const isSortKey = columns.some(
    (column) => column.name === name && column.primary && column.getSQLType() === "integer",
  );
  const hasIdentity = columns.some(({ isUnique }) => isUnique) || indexes.some(({ config }) => config.unique);
  if (!isSortKey || !hasIdentity) return undefined;
  if (table !== "calls") return "NULL";
  return `(SELECT max(position) + 1 FROM calls WHERE position >= ${key} AND position < ${key} - ${key} % ${SEQUENCE_RANGE} + ${SEQUENCE_RANGE})`;
}
