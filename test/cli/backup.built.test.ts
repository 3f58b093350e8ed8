import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { listExportedTables } from "../../worker/store/backup/tables.ts";
import { archiveCall } from "../../worker/voice/archive.ts";
import {
  buildAgentDocument,
  buildHttpTool,
  buildParallelEdge,
  buildToolNode,
  containsText,
} from "../agents/documents.ts";
import { startAgentFixture } from "../api/agents/fixture.ts";
import { IMAGE_BYTES, populateDeployment, SCENARIO, SECRET } from "../store/populate.ts";
import { type App, startApp } from "../support/app.ts";
import { CLI_PATH, runProgram } from "../support/run-program.ts";
import { createCallerEvent, createCallRecord, createGreeterDocument } from "../support/samples.ts";
import { createOwner, PASSWORD } from "../support/team.ts";
import { waitUntil } from "../support/wait-until.ts";

const { app, models } = await startAgentFixture();
const cwd = mkdtempSync(join(tmpdir(), "callsheet-"));
afterAll(() => rmSync(cwd, { recursive: true }));

function runCli({ origin, token }: App, ...args: string[]) {
  const env = { CALLSHEET_URL: origin, CALLSHEET_TOKEN: token };
  return runProgram(process.execPath, [CLI_PATH, ...args], { cwd, env });
}

const readExport = (file: string) => gunzipSync(readFileSync(join(cwd, file))).toString();

async function startOtherApp(settings = {}) {
  const other = await startApp({ ...models.settings, ...settings });
  onTestFinished(other.stop);
  return other;
}

const { ids, chatModel, backend, webhookSecret } = await populateDeployment(app, models.script);
const oldCall = createCallRecord({ startedAt: "2026-01-01T00:00:00.000Z" }, [[createCallerEvent("quince")]]);
await archiveCall(await app.env(), oldCall, createGreeterDocument());
const chats = ids.chat.slice(0, ids.chat.lastIndexOf("/"));
const emptyChat = `${chats}/${(await app.ok("POST", chats, {})).id}`;
const { shareToken } = await app.ok("PUT", `${emptyChat}/share`);
// Only the tests of paging restore `all.gz`, which adds about 15 MB to `small.gz`.
await runCli(app, "export", "small.gz");
const smallText = readExport("small.gz");

const largeResponseDocument = buildAgentDocument(
  [buildToolNode("get")],
  [buildParallelEdge("start", "get")],
  [buildHttpTool("get", { url: app.script({ json: "é😀".repeat(10_000).padEnd(900_000) }).url })],
);
const largeRun = await app.run(largeResponseDocument, { text: "x".repeat(900_000) });
for (let revision = 0; revision < 4; revision++) await app.publish(createGreeterDocument("x".repeat(700_000)));
const longChat = [ids.chat.split("/")[2], "live", ids.chat.split("/")[4]].join(":");
for (const id of "abcd")
  await app.callDurableObject("CHAT", longChat, "remember", "other", {
    id,
    messages: [{ role: "user", text: id.repeat(550_000) }],
  });
const loadLongChatMemory = (target: App) =>
  target.callDurableObject("CHAT", longChat, "recall", "other", { limit: { type: "messages", max: 9 } });
const bucket = await app.bucket();
for (let index = 0; index < 5; index++)
  await bucket.put(`calls/${oldCall.id}/audio/${index}`, new Uint8Array(1_000_000).fill(index));
await waitUntil(async () => (await app.ok("GET", "/run-stats")).runs === 3);
const exported = await runCli(app, "export", "all.gz");
const text = readExport("all.gz");

const READ_PATHS = [
  ...["/team/members", `/workflows/${ids.voice}/scenarios`],
  ...["/workflows", "/numbers", "/secrets", "/webhooks", "/calls", "/calls?search=marmalade", "/analytics"],
  ...["/runs", "/run-stats", "/exports/calls.csv", `/webhooks/${ids.webhook}/deliveries`, `${ids.chat}/messages`],
  ...[
    `/workflows/${ids.voice}`,
    `/workflows/${ids.voice}/versions/1`,
    `/calls/${ids.call}`,
    `/calls/${ids.call}/document`,
  ],
  ...[ids.finished, ids.blocked, largeRun.id].map((id) => `/runs/${id}`),
];
const fetchResponses = (target: App) =>
  Promise.all(
    READ_PATHS.map(async (path) => JSON.stringify(await target.ok("GET", path)).replaceAll(target.origin, "")),
  );

test("export writes an owner-only file with no plaintext secrets, and requires --force to overwrite", async () => {
  expect(exported).toMatchObject({ code: 0, output: expect.stringContaining("calls 2") });
  expect(statSync(join(cwd, "all.gz")).mode & 0o077).toBe(0);
  const files = [...text.matchAll(/"base64":"(.*?)"/g)].map(([, base64]) => atob(base64!));
  expect(
    [SECRET, webhookSecret, PASSWORD, ids.key, app.token].filter((secret) =>
      [text, ...files].some((part) => part.includes(secret)),
    ),
  ).toEqual([]);
  expect(await runCli(app, "export", "all.gz")).toMatchObject({
    code: 1,
    output: expect.stringContaining("--force"),
  });
  expect((await runCli({ ...app, token: "wrong" }, "export", "none.gz")).code).toBe(1);
  expect(readdirSync(cwd)).toEqual(["all.gz", "small.gz"]);
});

test("export excludes only the session, attempt, migration and search index tables", async () => {
  const names = (await app.db.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").raw()).flat() as string[];
  const excludedNames = names.filter((name) => !listExportedTables().some((table) => table.name === name));
  expect(
    excludedNames.filter((name) => !/^(_cf_|sqlite_|d1_migrations|call_index|attempts$)|sessions$/.test(name)),
  ).toEqual([]);
});

test("restore into an empty deployment reproduces the API responses and resumes chats and runs", async () => {
  const fresh = await startOtherApp();
  expect(await runCli(fresh, "restore", "all.gz")).toMatchObject({
    code: 0,
    output: expect.stringMatching(/them: nothing.\n$/),
  });
  expect(await fetchResponses(fresh)).toEqual(await fetchResponses(app));
  expect((await fresh.ok("GET", "/calls?search=quince")).items).toMatchObject([{ id: oldCall.id }]);
  const chunkedPages = text.split("\n").filter((page) => page.includes('"isLast":false'));
  expect(new Set(chunkedPages.map((page) => JSON.parse(page).section))).toEqual(new Set(["chat_logs", "run_logs"]));
  expect((await loadLongChatMemory(fresh)).exchanges.map(({ id }: any) => id).join("")).toBe("abcd");
  expect((await fresh.send("POST", "/session", { email: ids.email, password: PASSWORD }, null)).body.signedIn).toBe(
    true,
  );
  expect((await fresh.send("GET", "/workflows", undefined, ids.key)).status).toBe(200);
  expect((await fresh.ok("GET", emptyChat)).shareToken).toBe(shareToken);
  expect((await fresh.ok("GET", "/settings")).retentionDays).toBe(3650);
  const imageResponse = await fetch(`${fresh.origin}/api${ids.file}`, {
    headers: { authorization: `Bearer ${fresh.token}` },
  });
  expect([imageResponse.headers.get("content-type"), await imageResponse.bytes()]).toEqual(["image/png", IMAGE_BYTES]);
  expect((await (await fresh.bucket()).list({ prefix: `calls/${oldCall.id}/audio` })).objects).toHaveLength(5);
  expect((await runCli(fresh, "restore", "all.gz")).output).toContain("Added: nothing.");

  await fresh.ok("POST", `${ids.chat}/messages`, { text: "Well?", wait: true });
  await fresh.run(ids.personal, { who: "ada", text: "Well?" });
  expect([containsText(chatModel.requests.at(-2), "teal"), containsText(chatModel.requests.at(-1), "plum")]).toEqual([
    true,
    true,
  ]);
  await fresh.ok("POST", `/runs/${ids.blocked}/approvals/${ids.approval}`, { approve: true });
  await waitUntil(async () => (await fresh.ok("GET", `/runs/${ids.blocked}`)).status === "completed");
  expect(backend.requests.map(({ headers }) => headers["x-key"])).toEqual([SECRET]);
});

test("restore preserves existing data, and warns when CALLSHEET_SECRET_KEY differs", async () => {
  const populatedApp = await startOtherApp({ CALLSHEET_SECRET_KEY: "another" });
  const own = createCallRecord({ startedAt: oldCall.startedAt }, [[createCallerEvent("damson")]]);
  await archiveCall(await populatedApp.env(), own, createGreeterDocument());
  const { url, requests } = populatedApp.script({});
  await populatedApp.ok("POST", "/webhooks", { url, events: ["call.ended"] });
  const workflowId = await populatedApp.publish(createGreeterDocument());
  await populatedApp.ok("POST", `/workflows/${workflowId}/scenarios`, SCENARIO);
  await createOwner(populatedApp);
  await populatedApp.ok("PUT", "/numbers/+14155550100", { workflowId, carrier: "telnyx" });
  await (await populatedApp.dial(workflowId)).say("Hi");
  await waitUntil(() => requests.length);

  expect(await runCli(populatedApp, "restore", "small.gz")).toMatchObject({
    code: 0,
    output: expect.stringContaining("another CALLSHEET_SECRET_KEY"),
  });
  const searchCallIds = async (word: string) =>
    (await populatedApp.ok("GET", `/calls?search=${word}`)).items.map(({ id }: any) => id);
  expect([await searchCallIds("damson"), await searchCallIds("quince")]).toEqual([[own.id], [oldCall.id]]);
  expect((await populatedApp.ok("GET", "/calls")).items).toHaveLength(4);
  for (const id of [workflowId, ids.voice])
    expect((await populatedApp.ok("GET", `/workflows/${id}/scenarios`)).items).toHaveLength(1);
  expect((await populatedApp.ok("GET", "/team/members")).items).toHaveLength(1);
  expect((await populatedApp.ok("GET", "/numbers")).items).toMatchObject([{ workflowId }]);
  expect((await populatedApp.ok("GET", `/webhooks/${ids.webhook}/deliveries`)).items).toHaveLength(1);
  expect((await populatedApp.ok("GET", "/settings")).retentionDays).toBeNull();
});

test("restore into the source deployment recreates deleted data, preserves newer data and skips revoked access", async () => {
  await app.ok("DELETE", `/calls/${ids.call}`);
  await app.ok("DELETE", `/runs/${largeRun.id}`);
  await app.ok("DELETE", `/keys/${(await app.ok("GET", "/keys")).items[0].id}`);
  await app.ok("DELETE", `/webhooks/${ids.webhook}`);
  await app.ok("DELETE", `${emptyChat}/share`);
  await app.ok("DELETE", emptyChat);
  await app.ok("PATCH", `/workflows/${ids.voice}`, { name: "Renamed" });
  await app.ok("POST", `${ids.chat}/messages`, { text: "Later", wait: true });
  const messages = await app.ok("GET", `${ids.chat}/messages`);
  writeFileSync(join(cwd, "unpacked"), `\ufeff${text.replaceAll("\n", "\r\n")}`);
  expect((await runCli(app, "restore", "unpacked")).code).toBe(0);
  expect((await app.ok("GET", "/calls?search=marmalade")).items).toMatchObject([{ id: ids.call }]);
  expect((await app.ok("GET", `/runs/${largeRun.id}`)).output).toEqual(largeRun.output);
  expect((await app.ok("GET", `/workflows/${ids.voice}`)).name).toBe("Renamed");
  expect(await app.ok("GET", `${ids.chat}/messages`)).toEqual(messages);
  expect((await app.send("GET", "/workflows", undefined, ids.key)).status).toBe(401);
  expect((await app.ok("GET", "/webhooks")).items).toEqual([]);
  expect((await app.ok("GET", emptyChat)).shareToken).toBeNull();
});

test("a second restore of another deployment's export does not recreate a revoked API key", async () => {
  const fresh = await startOtherApp();
  await runCli(fresh, "restore", "small.gz");
  expect((await fresh.send("GET", "/workflows", undefined, ids.key)).status).toBe(200);
  await fresh.ok("DELETE", `/keys/${(await fresh.ok("GET", "/keys")).items[0].id}`);
  expect((await runCli(fresh, "restore", "small.gz")).code).toBe(0);
  expect((await fresh.send("GET", "/workflows", undefined, ids.key)).status).toBe(401);
});

test("restore recreates a deleted public workflow with sharing disabled", async () => {
  const own = await startOtherApp();
  const id = await own.publish(largeResponseDocument);
  await own.ok("PATCH", `/workflows/${id}`, { sharing: { enabled: true, origins: ["https://shop.example"] } });
  await runCli(own, "export", "shared.gz");
  await own.ok("DELETE", `/workflows/${id}`);
  await runCli(own, "restore", "shared.gz");
  const { sharing } = await own.ok("GET", `/workflows/${id}`);
  expect(sharing).toMatchObject({ enabled: false, origins: ["https://shop.example"] });
});

test("restore reports an oversized file and restores the other items", async () => {
  const page = { format: 1, source: "other", keyCheck: null, section: "files" };
  const pages = [
    { ...page, items: [{ key: "huge", base64: "A".repeat(33 * 1024 * 1024) }], cursor: "files:huge" },
    { ...page, items: [{ key: "small", base64: "AAAA" }], cursor: null },
  ];
  writeFileSync(join(cwd, "huge"), pages.map((item) => JSON.stringify(item)).join("\n"));
  expect(await runCli(app, "restore", "huge")).toMatchObject({
    code: 1,
    output: expect.stringMatching(/Added: files 1\..*huge exceeds the request size limit/s),
  });
});

test.each([
  [
    "with a null in a required column",
    () => smallText.replace(/"folded_name":".*?"/, '"folded_name":null'),
    "folded_name",
  ],
  ["that is truncated", () => readFileSync(join(cwd, "small.gz")).subarray(0, -100), "not a complete export"],
  ["without its last page", () => smallText.slice(0, smallText.indexOf("\n") + 1), "not a complete export"],
  ["with a newer format", () => smallText.replace('"format":1', '"format":2'), "Upgrade Callsheet"],
  ["with an unknown column", () => smallText.replace('"folded_name"', '"colour"'), "Upgrade Callsheet"],
])("restore rejects a file %s", async (_, contents, message) => {
  writeFileSync(join(cwd, "bad"), contents());
  expect(await runCli(app, "restore", "bad")).toMatchObject({ code: 1, output: expect.stringContaining(message) });
});
