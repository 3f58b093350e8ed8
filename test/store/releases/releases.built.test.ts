import { globSync, readFileSync } from "node:fs";
import { Miniflare } from "miniflare";
import { expect, onTestFinished, test } from "vitest";
import { getDatabase } from "../../../cli/local/runtime.ts";
import { buildDatabaseOptions } from "../../../cli/local/runtime-options.ts";
import manifest from "../../../package.json" with { type: "json" };
import { containsText } from "../../agents/documents.ts";
import { startModels } from "../../mocks/models/server.ts";
import { startApp } from "../../support/app.ts";
import { PASSWORD } from "../../support/team.ts";
import { waitUntil } from "../../support/wait-until.ts";
import { SECRET } from "../populate.ts";

const fixtureFiles = globSync("*.json", { cwd: import.meta.dirname });

/** Shifts timestamps from `recordedAt` to now, so that the call has not timed out and the approval has not expired. */
function shiftTimestamps(object: object, recordedAt: number) {
  const offsetMs = Date.now() - recordedAt;
  const isTimestamp = (digits: string) => Math.abs(Number(digits) - recordedAt) < 30 * 86_400_000;
  return JSON.parse(
    JSON.stringify(object).replace(/(?<=:)\d{13}\b/g, (digits) =>
      isTimestamp(digits) ? String(Number(digits) + offsetMs) : digits,
    ),
  );
}

/** Loads the release's database, and starts the current version, which migrates it. */
async function loadReleaseFixture(file: string) {
  const models = await startModels();
  onTestFinished(() => models.close());
  const [chatModel, paymentModel] = [models.script({ text: "Noted." }), models.script({ text: "Paid." })];
  let release: any;
  let paymentRequests: any[] = [];
  const { CUSTOM_MODEL_URL, CUSTOM_MODEL_KEY } = models.settings;
  const app = await startApp({ CUSTOM_MODEL_URL, CUSTOM_MODEL_KEY }, async (data, { script }) => {
    const backend = script({ json: { paid: true } });
    const placeholders: Record<string, string> = {
      HOOK_URL: script({}).url,
      BACKEND_URL: backend.url,
      TALKER_MODEL: chatModel.model,
      PAYER_MODEL: paymentModel.model,
    };
    release = JSON.parse(
      readFileSync(new URL(file, import.meta.url), "utf8").replace(
        /<([A-Z]+_[A-Z]+)>/g,
        (_, name) => placeholders[name]!,
      ),
    );
    paymentRequests = backend.requests;
    const miniflare = new Miniflare(buildDatabaseOptions(data));
    const db = await getDatabase(miniflare);
    const statements = ["PRAGMA defer_foreign_keys = true", ...release.database];
    await db.batch(statements.map((statement) => db.prepare(statement))).finally(() => miniflare.dispose());
  });
  onTestFinished(app.stop);
  const bucket = await app.bucket();
  for (const { key, type, base64 } of release.files) {
    await bucket.put(key, new Uint8Array(Buffer.from(base64, "base64")), { httpMetadata: { contentType: type } });
  }
  for (const { binding, name, ...storage } of release.objects) {
    await app.callDurableObject(binding, name, "replaceForTest", shiftTimestamps(storage, release.recordedAt));
    await app.abortDurableObject(binding, name);
  }
  return { app, ids: release.ids, chatModel, paid: paymentRequests };
}

test("a fixture exists for the current package version", () => {
  expect(fixtureFiles).toContain(`${manifest.version}.json`);
});

test.each(fixtureFiles)("loads the fixture %s and completes its active call and its blocked run", async (file) => {
  const { app, ids, chatModel, paid: paymentRequests } = await loadReleaseFixture(file);
  expect(await app.ok("POST", `/calls/${ids.live}/turns`, { text: "No" })).toMatchObject({
    said: ["Goodbye, at 42."],
    ended: true,
  });
  await waitUntil(async () => (await app.ok("GET", "/calls?search=forty")).items.length);

  await app.ok("POST", `/runs/${ids.blocked}/approvals/${ids.approval}`, { approve: true });
  await waitUntil(async () => (await app.ok("GET", `/runs/${ids.blocked}`)).status === "completed");
  expect(paymentRequests.map(({ headers }) => headers["x-key"])).toEqual([SECRET]);

  expect((await app.ok("GET", `${ids.chat}/messages`)).items).toMatchObject([
    { text: "I like teal" },
    { text: "Noted." },
  ]);
  await app.ok("POST", `${ids.chat}/messages`, { text: "Well?", wait: true });
  await app.run(ids.personal, { who: "ada", text: "Well?" });
  expect([containsText(chatModel.requests[0], "teal"), containsText(chatModel.requests[1], "plum")]).toEqual([
    true,
    true,
  ]);

  expect((await app.dial(ids.voice)).said).toEqual(["Second?"]);
  await app.ok("POST", `/workflows/${ids.voice}/rollback`, { version: 1 });
  expect((await app.dial(ids.voice)).said).toEqual(["First?"]);
  expect((await app.ok("GET", "/calls?search=marmalade")).items).toMatchObject([{ id: ids.call }]);
  expect((await app.ok("GET", `/calls/${ids.call}`)).transcript).toHaveLength(3);
  expect((await app.ok("GET", `/runs/${ids.finished}`)).status).toBe("completed");
  expect((await app.ok("GET", `/workflows/${ids.voice}/scenarios`)).items).toHaveLength(1);
  expect((await app.send("GET", ids.file, undefined, ids.key)).status).toBe(200);
  expect((await app.send("POST", "/session", { email: ids.email, password: PASSWORD }, null)).body.signedIn).toBe(true);
});
