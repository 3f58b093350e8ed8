import { and, desc, eq, getTableColumns, sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import type { RunnableQuery } from "drizzle-orm/runnable-query";
import { foldText } from "./fold-text.ts";
import { versions, workflows } from "./schema/workflows.ts";
import type { StoredDocument } from "./stored-document.ts";
import { buildCursorFilter } from "./time-cursor.ts";

export type WorkflowContent = { draft: StoredDocument; behavior: object; speech: object };

type Summary = Omit<typeof workflows.$inferSelect, "foldedName" | "draftDigest" | keyof WorkflowContent> & {
  draftDiffers: boolean;
};

export type StoredWorkflow = Summary & WorkflowContent;

export type PublishedWorkflow<Workflow extends StoredWorkflow> = {
  workflow: Workflow;
  version: number | null;
  document: Workflow["draft"] | null;
};

const { foldedName, draftDigest, draft, behavior, speech, ...plainColumns } = getTableColumns(workflows);
const summaryColumns = {
  ...plainColumns,
  draftDiffers: sql`${draftDigest} is not ${versions.digest}`.mapWith(Boolean).as("draft_differs"),
};
const workflowColumns = { ...summaryColumns, draft, behavior, speech };
const isPublishedVersion = and(eq(versions.workflowId, workflows.id), eq(versions.version, workflows.publishedVersion));

/** Returns an unexecuted query, so that a write can read its result in the same batch. */
export function selectWorkflow(
  db: D1Database,
  id: string,
): RunnableQuery<unknown[], "sqlite"> & { get(): Promise<unknown> } {
  return drizzle(db)
    .select(workflowColumns)
    .from(workflows)
    .leftJoin(versions, isPublishedVersion)
    .where(eq(workflows.id, id));
}

export async function findWorkflow<Workflow extends StoredWorkflow>(
  db: D1Database,
  id: string,
): Promise<Workflow | undefined> {
  return (await selectWorkflow(db, id).get()) as Workflow | undefined;
}

/** Reads the workflow and, if it is enabled, its published version in one query. */
export async function findPublishedWorkflow<Workflow extends StoredWorkflow>(
  db: D1Database,
  id: string,
): Promise<PublishedWorkflow<Workflow> | undefined> {
  const row = await drizzle(db)
    .select({ ...workflowColumns, published: versions.document })
    .from(workflows)
    .leftJoin(versions, isPublishedVersion)
    .where(eq(workflows.id, id))
    .get();
  if (!row) return undefined;
  const { published, ...columns } = row;
  const workflow = columns as Workflow;
  if (!workflow.enabled) return { workflow, version: null, document: null };
  return { workflow, version: workflow.publishedVersion, document: published as Workflow["draft"] | null };
}

/** Returns a workflow's metadata. Reads no document column, so its cost is independent of the workflow's size. */
export async function findWorkflowMetadata(
  db: D1Database,
  id: string,
): Promise<Pick<Summary, "kind" | "sharing"> | undefined> {
  const { kind, sharing } = workflows;
  return drizzle(db).select({ kind, sharing }).from(workflows).where(eq(workflows.id, id)).get();
}

/** Lists workflows, most recently updated first. */
export async function listWorkflows(
  db: D1Database,
  { search, kind, cursor, limit }: { search?: string; kind?: Summary["kind"]; cursor?: string; limit: number },
): Promise<Summary[]> {
  return drizzle(db)
    .select(summaryColumns)
    .from(workflows)
    .leftJoin(versions, isPublishedVersion)
    .where(
      and(
        // Avoids LIKE: D1 limits patterns to 50 bytes, and a name may contain % or _.
        search ? sql`instr(${foldedName}, ${foldText(search.trim())})` : undefined,
        kind && eq(workflows.kind, kind),
        buildCursorFilter(workflows.updatedAt, workflows.id, cursor),
      ),
    )
    .orderBy(desc(workflows.updatedAt), desc(workflows.id))
    .limit(limit);
}
