import { expect, test } from "vitest";
import { applyPendingMigrations } from "../../cli/local/migrate.ts";
import { buildAgentDocument } from "../agents/documents.ts";
import { startAgentFixture } from "../api/agents/fixture.ts";
import { createCallRecord, createGreeterDocument } from "../support/samples.ts";

const { app } = await startAgentFixture();
const bumpFormatVersion = (text: string) => text.replace('"format":1', '"format":2');

async function expectFormatError(label: string, method: string, path: string, body?: object, maxFormat = 1) {
  const message = `${label} is in format ${maxFormat + 1}, and this release reads up to format ${maxFormat}. Upgrade Callsheet.`;
  expect(await app.send(method, path, body)).toMatchObject({
    status: 409,
    body: { error: { code: "newer-format", message } },
  });
}

test("rejects a document whose format exceeds FORMAT_VERSION", async () => {
  const { status, body } = await app.send("POST", "/workflows", {
    name: "New",
    draft: { ...createGreeterDocument(), format: 2 },
  });
  expect([status, body.error.message]).toEqual([400, expect.stringContaining("Upgrade Callsheet")]);
});

test("rejects reads, calls, runs and updates of a stored document with a newer format", async () => {
  const [voice, agents] = [await app.publish(createGreeterDocument()), await app.publish(buildAgentDocument([], []))];
  await app.db.exec("UPDATE versions SET document = json_set(document, '$.format', 2)");
  await expectFormatError("The workflow", "POST", `/workflows/${voice}/calls`, { channel: "text" });
  await expectFormatError("The workflow", "POST", `/workflows/${agents}/runs`, { input: {} });
  await app.db.exec("UPDATE workflows SET draft = json_set(draft, '$.format', 2)");
  await expectFormatError("The workflow", "GET", `/workflows/${voice}`);
  await expectFormatError("The workflow", "PATCH", `/workflows/${voice}`, { draft: createGreeterDocument() });
  await expectFormatError("The workflow", "GET", `/workflows/${voice}`);
});

test("rejects an archived call with a newer format", async () => {
  const log = JSON.stringify({ record: createCallRecord({ id: "later" }), document: createGreeterDocument() });
  await (await app.bucket()).put("calls/later/log.json", bumpFormatVersion(log));
  await expectFormatError("The call", "GET", "/calls/later");
});

test("rejects a run with a newer format", async () => {
  const { id } = await app.run(buildAgentDocument([], []));
  await app.callDurableObject(
    "RUN",
    id,
    "writeForTest",
    "log:000000000",
    bumpFormatVersion(await app.callDurableObject("RUN", id, "readForTest", "log:000000000")),
  );
  await app.abortDurableObject("RUN", id);
  await expectFormatError("The run", "GET", `/runs/${id}`);
});

test("rejects reading or clearing a chat with a newer format", async () => {
  const workflowId = await app.publish(buildAgentDocument([], []));
  const { id } = await app.ok("POST", `/workflows/${workflowId}/chats`, {});
  await app.callDurableObject("CHAT", `${workflowId}:live:${id}`, "writeForTest", "format", 2);
  await app.abortDurableObject("CHAT", `${workflowId}:live:${id}`);
  await expectFormatError("The chat", "GET", `/workflows/${workflowId}/chats/${id}/messages`);
  await expectFormatError("The chat", "POST", `/workflows/${workflowId}/chats/${id}/clear`);
});

test.each(["setup", "progress"])("rejects an active call whose stored %s has a newer format", async (keyName) => {
  const { callId } = await app.dial(createGreeterDocument());
  const key = `call/${keyName}/0000000`;
  const stored = await app.callDurableObject("CALL", callId, "readForTest", key);
  await app.callDurableObject("CALL", callId, "writeForTest", key, stored.replace('"format":2', '"format":3'));
  await app.abortDurableObject("CALL", callId);
  await expectFormatError("The call", "POST", `/calls/${callId}/turns`, { text: "Hi" }, 2);
});

test("applyPendingMigrations rejects a database with an unknown migration", async () => {
  await app.db.exec("INSERT INTO d1_migrations (name) VALUES ('9999_later.sql')");
  await expect(applyPendingMigrations(app.db)).rejects.toThrow(/9999_later.sql.*Upgrade Callsheet/);
});
