import { and, desc, eq, lt } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { versions } from "./schema/workflows.ts";

type VersionSummary = Pick<typeof versions.$inferSelect, keyof typeof summaryColumns>;

const summaryColumns = {
  version: versions.version,
  nodeCount: versions.nodeCount,
  publishedBy: versions.publishedBy,
  createdAt: versions.createdAt,
};

/** Lists a workflow's versions, newest first. */
export async function listVersions(
  db: D1Database,
  workflowId: string,
  { cursor, limit }: { cursor?: number; limit: number },
): Promise<VersionSummary[]> {
  return drizzle(db)
    .select(summaryColumns)
    .from(versions)
    .where(and(eq(versions.workflowId, workflowId), cursor ? lt(versions.version, cursor) : undefined))
    .orderBy(desc(versions.version))
    .limit(limit);
}

export async function findVersion<Document>(
  db: D1Database,
  workflowId: string,
  version: number,
): Promise<(VersionSummary & { document: Document }) | undefined> {
  const row = await drizzle(db)
    .select({ ...summaryColumns, document: versions.document })
    .from(versions)
    .where(and(eq(versions.workflowId, workflowId), eq(versions.version, version)))
    .get();
  return row as (VersionSummary & { document: Document }) | undefined;
}
