import { Webhook } from "standardwebhooks";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { emitEvent } from "../../worker/outbound/webhooks/emit.ts";
import { type App, startApp } from "../support/app.ts";
import type { MockResponse } from "../support/mock-http-server.ts";
import { createGreeterDocument } from "../support/samples.ts";
import { waitUntil } from "../support/wait-until.ts";

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

afterEach(async () => {
  for (const { id } of (await app.ok("GET", "/webhooks")).items) await app.ok("DELETE", `/webhooks/${id}`);
});

const MINUTE_MS = 60_000;

async function registerEndpoint(events: string[], ...responses: MockResponse[]) {
  const { url, requests } = app.script(...responses);
  const { id, secret } = await app.ok("POST", "/webhooks", { url, events });
  const listDeliveries = async () => (await app.ok("GET", `/webhooks/${id}/deliveries`)).items;
  const resendLatest = async () =>
    app.ok("POST", `/webhooks/${id}/deliveries/${(await listDeliveries())[0].id}/resend`);
  const verifyPayloads = () =>
    requests.map(({ text, headers }) => new Webhook(secret).verify(text, headers as any) as any);
  return { id, secret, requests, listDeliveries, resendLatest, verifyPayloads };
}

const emitRunEnded = async (id = crypto.randomUUID()) =>
  emitEvent(await app.env(), { id, type: "run.ended", data: { id, text: "Grüße" } });

test("delivers call.started and call.ended to subscribed endpoints with Standard Webhooks signatures", async () => {
  const [both, other] = [await registerEndpoint(["call.started", "call.ended"]), await registerEndpoint(["run.ended"])];
  const call = await app.dial(createGreeterDocument());
  await call.say("Grüße");
  await waitUntil(() => both.requests.length === 2);
  expect(
    both
      .verifyPayloads()
      .map(({ type, data }) => [type, data.id])
      .sort(),
  ).toEqual([
    ["call.ended", call.callId],
    ["call.started", call.callId],
  ]);
  expect(other.requests).toEqual([]);

  await app.ok("DELETE", `/calls/${call.callId}`);
  expect(await both.resendLatest()).toMatchObject({ status: "failed", error: expect.stringContaining("deleted") });
});

test("delivers an event once when it is emitted repeatedly or concurrently", async () => {
  const { requests, listDeliveries } = await registerEndpoint(["run.ended"]);
  const id = crypto.randomUUID();
  await Promise.all([emitRunEnded(id), emitRunEnded(id)]);
  await emitRunEnded(id);
  expect(requests).toHaveLength(1);
  expect(await listDeliveries()).toMatchObject([
    { status: "delivered", attempts: 1, responseStatus: 200, nextAttemptAt: null },
  ]);
});

test("retries a failed delivery at nextAttemptAt with the same id and body", async () => {
  const { requests, listDeliveries, verifyPayloads } = await registerEndpoint(
    ["run.ended"],
    { status: 503 },
    { drop: true },
    {},
  );
  await emitRunEnded();
  await app.cron();
  expect(await listDeliveries()).toMatchObject([{ status: "pending", attempts: 1, responseStatus: 503 }]);
  await Promise.all([app.cron(Date.now() + 2 * MINUTE_MS), app.cron(Date.now() + 2 * MINUTE_MS)]);
  expect(await listDeliveries()).toMatchObject([{ attempts: 2, error: "The endpoint could not be reached." }]);
  await app.cron(Date.now() + 8 * MINUTE_MS);
  expect(await listDeliveries()).toMatchObject([{ status: "delivered", attempts: 3, error: null }]);
  expect(verifyPayloads()).toHaveLength(3);
  expect(new Set(requests.map(({ headers, text }) => headers["webhook-id"] + text)).size).toBe(1);
});

test("stops retrying after 8 failures, allows a resend, and deletes the delivery after 30 days", async () => {
  const { requests, listDeliveries, resendLatest } = await registerEndpoint(
    ["run.ended"],
    ...Array(8).fill({ status: 500 }),
    {},
  );
  await emitRunEnded();
  for (let days = 2; days <= 20; days += 2) await app.cron(Date.now() + days * 1440 * MINUTE_MS);
  expect([requests.length, (await listDeliveries())[0].status]).toEqual([8, "failed"]);
  expect(await resendLatest()).toMatchObject({ status: "delivered", attempts: 9 });
  await app.cron(Date.now() + 31 * 1440 * MINUTE_MS);
  expect([await listDeliveries(), (await (await app.bucket()).list({ prefix: "webhooks/" })).objects]).toEqual([
    [],
    [],
  ]);
});

test("treats a redirect response as a delivery failure and does not follow it", async () => {
  const redirectTarget = app.script();
  const { resendLatest } = await registerEndpoint(["run.ended"], {
    status: 302,
    headers: { location: redirectTarget.url },
  });
  await emitRunEnded();
  expect(await resendLatest()).toMatchObject({ status: "pending", responseStatus: 302 });
  expect(redirectTarget.requests).toEqual([]);
});

test("sends nothing to a disabled endpoint, and never returns or stores its secret in plaintext", async () => {
  const { id, secret, requests } = await registerEndpoint(["run.ended"]);
  const changed = await app.ok("PATCH", `/webhooks/${id}`, { enabled: false });
  await emitRunEnded();
  expect(requests).toEqual([]);
  const stored = await app.db.prepare("select * from webhooks").all();
  expect(JSON.stringify([changed, await app.ok("GET", "/webhooks"), stored])).not.toContain(secret.slice(6));
});

test("rejects a URL that the outbound URL guard blocks", async () => {
  const { id } = await registerEndpoint(["run.ended"]);
  for (const url of [
    "hooks",
    app.script().url.replace("http", "ftp"),
    app.script().url.replace("//", "//user:word@"),
  ]) {
    expect((await app.send("POST", "/webhooks", { url })).status).toBe(400);
    expect((await app.send("PATCH", `/webhooks/${id}`, { url })).status).toBe(400);
  }
});
