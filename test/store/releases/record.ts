// Run once per release with `npx node test/store/releases/record.ts`. Never edit or regenerate a recorded fixture.
import { writeFileSync } from "node:fs";
import { buildIfStale } from "../../../cli/build.ts";
import manifest from "../../../package.json" with { type: "json" };
import { buildCallEntry } from "../../../worker/voice/analytics/call-entry.ts";
import { startModels } from "../../mocks/models/server.ts";
import { startApp } from "../../support/app.ts";
import { populateDeployment } from "../populate.ts";

const SURVEY = {
  format: 1,
  kind: "voice",
  start: "age",
  variables: [{ name: "age", type: "number" }],
  nodes: [
    { id: "age", type: "conversation", firstMessage: "How old are you?", extract: ["age"] },
    { id: "more", type: "conversation", firstMessage: "Anything else?" },
    { id: "bye", type: "end", message: "Goodbye, at {{ age }}." },
  ],
  edges: [
    { from: "age", to: "more", type: "equation", condition: "{{ age }} > 0" },
    { from: "more", to: "bye", type: "else" },
  ],
};

/** Returns the SQL statements that recreate a database. SQLite recreates the FTS5 shadow tables itself. */
async function dumpSqlStatements(query: (sql: string) => Promise<string[][]>) {
  const schemaFilter =
    "sql NOT NULL AND name NOT GLOB '_*' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'call_index_*'";
  const schema = await query(`SELECT type, name, sql FROM sqlite_master WHERE ${schemaFilter} ORDER BY rowid`);
  const statements = schema.map(([, , sql]) => sql!);
  for (const [type, table] of schema) {
    if (type !== "table" || table === "call_index") continue;
    const cells = (await query(`PRAGMA table_info("${table}")`)).map(([, column]) => `quote("${column}")`);
    for (const row of await query(`SELECT ${cells} FROM "${table}"`))
      statements.push(`INSERT INTO "${table}" VALUES (${row})`);
  }
  return statements;
}

await buildIfStale(["worker"]);
const models = await startModels();
const { CUSTOM_MODEL_URL, CUSTOM_MODEL_KEY } = models.settings;
const app = await startApp({ CUSTOM_MODEL_URL, CUSTOM_MODEL_KEY });
try {
  const { ids, chatModel, paymentModel, hook, backend } = await populateDeployment(app, models.script);
  const activeCall = await app.dial(SURVEY);
  await activeCall.say("forty two");

  const database = await dumpSqlStatements((sql) => app.db.prepare(sql).raw());
  const { terms } = buildCallEntry(await app.ok("GET", `/calls/${ids.call}`));
  database.push(`INSERT INTO call_index (rowid, terms) SELECT position, '${terms}' FROM calls`);
  const bucket = await app.bucket();
  const files = [];
  for (const { key } of (await bucket.list()).objects) {
    const file = (await bucket.get(key))!;
    files.push({
      key,
      type: file.httpMetadata?.contentType,
      base64: Buffer.from(await file.arrayBuffer()).toString("base64"),
    });
  }
  const [, , chatWorkflow, , chatId] = ids.chat.split("/");
  const names = [
    ["CALL", activeCall.callId],
    ["CHAT", `${chatWorkflow}:live:${chatId}`],
    ["CHAT", `${ids.personal}:live:ada`],
    ...(await app.ok("GET", "/runs")).items.map(({ id }: any) => ["RUN", id]),
  ];
  const objects = [];
  for (const [binding, name] of names) {
    const statements = await dumpSqlStatements((sql) => app.callDurableObject(binding, name, "queryForTest", sql));
    objects.push({ binding, name, values: await app.callDurableObject(binding, name, "listForTest"), statements });
  }

  const release = { recordedAt: Date.now(), ids: { ...ids, live: activeCall.callId }, database, files, objects };
  const placeholders = {
    HOOK_URL: hook.url,
    BACKEND_URL: backend.url,
    TALKER_MODEL: chatModel.model,
    PAYER_MODEL: paymentModel.model,
  };
  const text = Object.entries(placeholders).reduce(
    (result, [name, value]) => result.replaceAll(value, `<${name}>`),
    JSON.stringify(release, null, 1),
  );
  writeFileSync(new URL(`${manifest.version}.json`, import.meta.url), `${text}\n`, { flag: "wx" });
} finally {
  models.close();
  await app.stop();
}
