import { and, eq, exists, sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { computeSha256 } from "../primitives/crypto.ts";
import type { Person } from "./accounts/person.ts";
import { foldText } from "./fold-text.ts";
import { versions, workflows } from "./schema/workflows.ts";
import type { Sharing } from "./sharing.ts";
import { DEFAULT_SHARING } from "./sharing.ts";
import type { StoredDocument } from "./stored-document.ts";
import type { StoredWorkflow, WorkflowContent } from "./workflows.ts";
import { selectWorkflow } from "./workflows.ts";

type Fields = Partial<WorkflowContent> & { name?: string; sharing?: Partial<Sharing> };

/** Hashes only the fields that affect execution. Node positions, notes and edge ids are excluded. */
function computeDraftDigest(draft: StoredDocument): string {
  const nodes = draft.nodes.map((node) => ({ ...node, position: undefined }));
  const edges = (draft.edges ?? []).map((edge) => ({ ...edge, id: undefined }));
  const executableContent = [{ ...draft, nodes: undefined, edges: undefined, notes: undefined }, nodes, edges];
  return computeSha256(JSON.stringify(executableContent));
}

function buildDraftColumns(draft: StoredDocument): { draft: StoredDocument; draftDigest: string; nodeCount: number } {
  return { draft, draftDigest: computeDraftDigest(draft), nodeCount: draft.nodes.length };
}

export async function createWorkflow<Workflow extends StoredWorkflow>(
  db: D1Database,
  fields: Fields & Pick<StoredWorkflow, "name" | "draft">,
  owner: Person,
): Promise<Workflow> {
  const { name, draft, behavior = {}, speech = {}, sharing } = fields;
  const id = crypto.randomUUID();
  const now = new Date().toISOString();
  const insert = drizzle(db)
    .insert(workflows)
    .values({
      id,
      name,
      foldedName: foldText(name),
      kind: draft.kind,
      behavior,
      speech,
      ...buildDraftColumns(draft),
      revision: 1,
      enabled: false,
      owner,
      sharing: { ...DEFAULT_SHARING, ...sharing },
      createdAt: now,
      updatedAt: now,
    });
  const [, [workflow]] = await drizzle(db).batch([insert, selectWorkflow(db, id)]);
  return workflow as Workflow;
}

export type WorkflowWrite = {
  changes?: Fields & { enabled?: boolean };
  /** Saves the draft, with `changes` applied, as the next version and publishes it. */
  publish?: boolean;
  /** The expected revision, for optimistic concurrency. Nothing is written on a mismatch. */
  revision?: number;
  by: Person;
};

/** Updates a workflow in one atomic batch. Returns undefined if the workflow does not exist or `revision` is stale. */
export async function writeWorkflow<Workflow extends StoredWorkflow>(
  db: D1Database,
  id: string,
  { changes, publish, revision, by: author }: WorkflowWrite,
): Promise<Workflow | undefined> {
  const orm = drizzle(db);
  const updatedAt = new Date().toISOString();
  const { name, draft, sharing, ...replaced } = changes ?? {};
  const nextVersion = sql`(select coalesce(max(version), 0) + 1 from ${versions} where workflow_id = ${id})`;
  const update = orm
    .update(workflows)
    .set({
      ...replaced,
      ...(name && { name, foldedName: foldText(name) }),
      ...(draft && buildDraftColumns(draft)),
      ...(sharing && { sharing: sql`json_patch(${workflows.sharing}, ${JSON.stringify(sharing)})` }),
      ...(changes && { revision: sql`${workflows.revision} + 1` }),
      ...(publish && { enabled: true, publishedVersion: nextVersion }),
      updatedAt,
    })
    .where(and(eq(workflows.id, id), revision === undefined ? undefined : eq(workflows.revision, revision)));
  // `published_version` equals `nextVersion` only if the update above has just published it.
  const insertVersion = orm.insert(versions).select(
    sql`select id, published_version, draft_digest, node_count, ${updatedAt}, ${JSON.stringify(author)}, draft
        from ${workflows} where id = ${id} and published_version = ${nextVersion}`,
  );
  const [{ meta }, , [workflow]] = await orm.batch([update, insertVersion, selectWorkflow(db, id)]);
  return meta.changes ? (workflow as Workflow) : undefined;
}

/** Rolls a workflow back to a stored version. Returns undefined if the version does not exist. */
export async function rollBackWorkflow<Workflow extends StoredWorkflow>(
  db: D1Database,
  id: string,
  version: number,
): Promise<Workflow | undefined> {
  const orm = drizzle(db);
  const versionFilter = and(eq(versions.workflowId, id), eq(versions.version, version));
  const update = orm
    .update(workflows)
    .set({ publishedVersion: version, enabled: true, updatedAt: new Date().toISOString() })
    .where(and(eq(workflows.id, id), exists(orm.select({ one: sql`1` }).from(versions).where(versionFilter))));
  const [{ meta }, [workflow]] = await orm.batch([update, selectWorkflow(db, id)]);
  return meta.changes ? (workflow as Workflow) : undefined;
}

/**
 * Deletes a workflow. Cascades to versions and phone numbers. Calls are retained, each with a copy of the document that
 * it ran.
 */
export async function deleteWorkflow(db: D1Database, id: string): Promise<boolean> {
  const { meta } = await drizzle(db).delete(workflows).where(eq(workflows.id, id));
  return meta.changes > 0;
}
