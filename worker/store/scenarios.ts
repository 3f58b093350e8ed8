import { and, count, eq, gt, sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { scenarios } from "./schema/scenarios.ts";

/** Maximum characters per insert chunk. D1 limits a bound string to 2 MB, and a character uses up to three bytes. */
const CHUNK_LENGTH = 300_000;

/** A stored scenario. The store treats it as opaque, so the caller supplies the `Scenario` type. */
type ScenarioRow<Scenario> = { id: string; revision: number; scenario: Scenario };

const columns = { id: scenarios.id, revision: scenarios.revision, scenario: scenarios.scenario };
const buildScenarioFilter = (workflowId: string, id?: string) =>
  and(eq(scenarios.workflowId, workflowId), id === undefined ? undefined : eq(scenarios.id, id));

/** Lists a workflow's scenarios, oldest first. */
export async function listScenarios<Scenario>(
  db: D1Database,
  workflowId: string,
  { cursor = 0, limit }: { cursor?: number; limit: number },
): Promise<(ScenarioRow<Scenario> & { position: number })[]> {
  const rows = await drizzle(db)
    .select({ ...columns, position: scenarios.position })
    .from(scenarios)
    .where(and(buildScenarioFilter(workflowId), gt(scenarios.position, cursor)))
    .orderBy(scenarios.position)
    .limit(limit);
  return rows as (ScenarioRow<Scenario> & { position: number })[];
}

export async function findScenario<Scenario>(
  db: D1Database,
  workflowId: string,
  id: string,
): Promise<ScenarioRow<Scenario> | undefined> {
  const row = await drizzle(db).select(columns).from(scenarios).where(buildScenarioFilter(workflowId, id)).get();
  return row as ScenarioRow<Scenario> | undefined;
}

/** Returns the count and total size of a workflow's scenarios, excluding `excludedId`. */
export async function measureScenarios(
  db: D1Database,
  workflowId: string,
  excludedId = "",
): Promise<{ count: number; bytes: number }> {
  const [totals] = await drizzle(db)
    .select({ count: count(), bytes: sql<number>`total(length(cast(${scenarios.scenario} as blob)))` })
    .from(scenarios)
    .where(and(buildScenarioFilter(workflowId), sql`${scenarios.id} != ${excludedId}`));
  return totals ?? { count: 0, bytes: 0 };
}

export async function createScenario<Scenario>(
  db: D1Database,
  workflowId: string,
  scenario: Scenario,
): Promise<ScenarioRow<Scenario>> {
  const stored = { id: crypto.randomUUID(), revision: 1, scenario };
  await drizzle(db)
    .insert(scenarios)
    .values({ ...stored, workflowId });
  return stored;
}

/** Updates a scenario. Returns undefined if the scenario does not exist or `revision` is stale. */
export async function updateScenario<Scenario>(
  db: D1Database,
  workflowId: string,
  { id, revision, scenario }: Omit<ScenarioRow<Scenario>, "revision"> & { revision?: number },
): Promise<ScenarioRow<Scenario> | undefined> {
  const [row] = await drizzle(db)
    .update(scenarios)
    .set({ scenario, revision: sql`${scenarios.revision} + 1` })
    .where(
      and(buildScenarioFilter(workflowId, id), revision === undefined ? undefined : eq(scenarios.revision, revision)),
    )
    .returning(columns);
  return row as ScenarioRow<Scenario> | undefined;
}

export async function deleteScenario(db: D1Database, workflowId: string, id: string): Promise<boolean> {
  const { meta } = await drizzle(db).delete(scenarios).where(buildScenarioFilter(workflowId, id));
  return meta.changes > 0;
}

/** Replaces a workflow's scenarios in one atomic batch. Rows are inserted in chunks to limit the statement count. */
export async function replaceScenarios(db: D1Database, workflowId: string, replacements: object[]): Promise<void> {
  const orm = drizzle(db);
  const rows = replacements.map((scenario) => JSON.stringify({ id: crypto.randomUUID(), scenario }));
  let totalLength = 0;
  const chunks = Map.groupBy(rows, (row) => {
    totalLength += row.length;
    return Math.floor(totalLength / CHUNK_LENGTH);
  });
  const inserts = [...chunks.values()].map((chunk) =>
    orm
      .insert(scenarios)
      .select(
        sql`select null, value ->> 'id', ${workflowId}, 1, value -> 'scenario' from json_each(${`[${chunk.join()}]`})`,
      ),
  );
  await orm.batch([orm.delete(scenarios).where(buildScenarioFilter(workflowId)), ...inserts]);
}
