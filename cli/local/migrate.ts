import { globSync, readFileSync } from "node:fs";
import { resolvePackagePath } from "../package-root.ts";

/** Creates the table that `wrangler d1 migrations` uses, so both tools track the same applied migrations. */
const CREATE_MIGRATIONS_TABLE = `CREATE TABLE IF NOT EXISTS d1_migrations (
  id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, applied_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL)`;

/**
 * Returns the migrations that are not in `applied`, which serves as the schema version. Throws if `applied` contains a
 * migration unknown to this release.
 */
export function getPendingMigrations(applied: string[]): string[] {
  const available = globSync("*.sql", { cwd: resolvePackagePath("migrations") }).sort();
  const unknownName = applied.find((name) => !available.includes(name));
  if (unknownName) {
    throw new Error(
      `The database has the unknown migration ${unknownName}, applied by a newer release or another application. Upgrade Callsheet.`,
    );
  }
  return available.filter((name) => !applied.includes(name));
}

async function applyMigration(db: D1Database, name: string): Promise<void> {
  const statements = readFileSync(resolvePackagePath("migrations", name), "utf8").split("--> statement-breakpoint");
  const entry = db.prepare("INSERT INTO d1_migrations (name) VALUES (?)").bind(name);
  await db.batch([...statements.map((statement) => db.prepare(statement)), entry]);
}

export async function applyPendingMigrations(db: D1Database): Promise<void> {
  await db.prepare(CREATE_MIGRATIONS_TABLE).run();
  const applied = await db.prepare("SELECT name FROM d1_migrations").raw<[string]>();
  for (const name of getPendingMigrations(applied.flat())) await applyMigration(db, name);
}
