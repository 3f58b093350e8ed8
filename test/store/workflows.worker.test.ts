import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import type { Env } from "../../worker/env.ts";
import { OPERATOR } from "../../worker/store/accounts/person.ts";
import { encodeTimeCursor } from "../../worker/store/time-cursor.ts";
import { createWorkflow, writeWorkflow } from "../../worker/store/workflow-writes.ts";
import { findPublishedWorkflow, listWorkflows } from "../../worker/store/workflows.ts";
import { createGreeterDocument } from "../support/samples.ts";

const { DB } = env as Env;
const createTestWorkflow = (name: string) => createWorkflow(DB, { name, draft: createGreeterDocument() }, OPERATOR);

test("listWorkflows returns each workflow once across pages when updatedAt values are equal", async () => {
  const ids = (await Promise.all(Array.from({ length: 5 }, () => createTestWorkflow("Tied")))).map(({ id }) => id);
  await DB.prepare("UPDATE workflows SET updated_at = '2027-03-09T10:00:00.000Z' WHERE name = 'Tied'").run();
  const firstPage = await listWorkflows(DB, { search: "tied", limit: 2 });
  const cursor = encodeTimeCursor(firstPage[1]!.updatedAt, firstPage[1]!.id);
  const secondPage = await listWorkflows(DB, { search: "tied", limit: 10, cursor });
  expect([...firstPage, ...secondPage].map(({ id }) => id)).toEqual(ids.toSorted().toReversed());
});

test("findPublishedWorkflow ignores draft changes, and returns no document while disabled", async () => {
  const { id } = await createTestWorkflow("Desk");
  await writeWorkflow(DB, id, { publish: true, by: OPERATOR });
  await writeWorkflow(DB, id, { changes: { draft: createGreeterDocument("Later?") }, by: OPERATOR });
  expect(await findPublishedWorkflow(DB, id)).toMatchObject({
    version: 1,
    document: createGreeterDocument(),
    workflow: { draftDiffers: true },
  });
  await writeWorkflow(DB, id, { changes: { enabled: false }, by: OPERATOR });
  expect(await findPublishedWorkflow(DB, id)).toMatchObject({ version: null, document: null });
});
