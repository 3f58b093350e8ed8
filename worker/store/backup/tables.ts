/// <reference types="vite/types/importMeta.d.ts" />
import { is } from "drizzle-orm";
import { getTableConfig, SQLiteTable } from "drizzle-orm/sqlite-core";
import { preferences } from "../schema/preferences.ts";

export type Table = ReturnType<typeof getTableConfig>;

/**
 * Tables excluded from exports. Sessions and failed authentication attempts are transient and specific to one
 * deployment.
 */
const NEVER_EXPORTED = ["sessions", "operator_sessions", "attempts"];

/** Returns the tables in foreign key dependency order. `preferences` is first, because it controls retention. */
export function listExportedTables(): Table[] {
  const modules = import.meta.glob<Record<string, unknown>>("../schema/*.ts", { eager: true });
  const declared = Object.values(modules)
    .flatMap((module) => Object.values(module))
    .filter((value) => is(value, SQLiteTable));
  const ordered = new Map<string, Table>();
  const visited = new Set<SQLiteTable>();
  function visitTable(table: SQLiteTable): void {
    if (visited.has(table)) return;
    visited.add(table);
    const config = getTableConfig(table);
    for (const key of config.foreignKeys) visitTable(key.reference().foreignTable);
    ordered.set(config.name, config);
  }
  for (const table of [preferences, ...declared]) visitTable(table);
  return [...ordered.values()].filter(({ name }) => !NEVER_EXPORTED.includes(name));
}
