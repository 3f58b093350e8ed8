import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import type { Env } from "../../worker/env.ts";
import { OPERATOR } from "../../worker/store/accounts/person.ts";
import { findRunnableWorkflow } from "../../worker/store/agents/runnable.ts";
import { createWorkflow, writeWorkflow } from "../../worker/store/workflow-writes.ts";

const { DB } = env as Env;
const buildDocument = (label: string) => ({
  format: 1,
  kind: "agent" as const,
  nodes: [{ id: "start", type: "start", label }],
});
const findDocument = async (id: string, draft?: boolean) => (await findRunnableWorkflow(DB, id, draft))?.document;

async function publishWorkflow(label: string): Promise<string> {
  const { id } = await createWorkflow(DB, { name: "Test", draft: buildDocument(label) }, OPERATOR);
  await writeWorkflow(DB, id, { publish: true, by: OPERATOR });
  return id;
}

/** Returns the id of a published workflow whose document is in the cache. */
async function createCachedWorkflow(): Promise<string> {
  const id = await publishWorkflow("first");
  expect(await findDocument(id)).toEqual(buildDocument("first"));
  return id;
}

test("findRunnableWorkflow parses a published version once", async () => {
  const id = await createCachedWorkflow();
  expect(await findDocument(id)).toBe(await findDocument(id));
});

test("findRunnableWorkflow returns a changed draft only when it is requested or published", async () => {
  const id = await createCachedWorkflow();
  await writeWorkflow(DB, id, { changes: { draft: buildDocument("second") }, by: OPERATOR });
  expect(await findDocument(id, true)).toEqual(buildDocument("second"));
  expect(await findDocument(id)).toEqual(buildDocument("first"));
  await writeWorkflow(DB, id, { publish: true, by: OPERATOR });
  expect(await findRunnableWorkflow(DB, id)).toMatchObject({ version: 2, document: buildDocument("second") });
});

test("findRunnableWorkflow does not return the cached document of a disabled or deleted workflow", async () => {
  const id = await createCachedWorkflow();
  await writeWorkflow(DB, id, { changes: { enabled: false }, by: OPERATOR });
  expect(await findRunnableWorkflow(DB, id)).toMatchObject({ version: null, document: null });
  await DB.prepare("DELETE FROM workflows WHERE id = ?").bind(id).run();
  expect(await findRunnableWorkflow(DB, id)).toBeNull();
});

test("findRunnableWorkflow reloads a version that was restored with a different digest", async () => {
  const id = await createCachedWorkflow();
  await DB.prepare("UPDATE versions SET digest = 'restored', document = ? WHERE workflow_id = ?")
    .bind(JSON.stringify(buildDocument("restored")), id)
    .run();
  expect(await findDocument(id)).toEqual(buildDocument("restored"));
});

test("findRunnableWorkflow evicts documents when their total length exceeds the limit", async () => {
  const id = await createCachedWorkflow();
  const cachedDocument = await findDocument(id);
  for (let index = 0; index < 3; index++) await findDocument(await publishWorkflow("x".repeat(700_000)));
  expect(await findDocument(id)).not.toBe(cachedDocument);
});
