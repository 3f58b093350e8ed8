import { afterAll, beforeAll, expect, test } from "vitest";
import { type App, startApp } from "../support/app.ts";
import { createGreeterDocument } from "../support/samples.ts";
import { waitUntil } from "../support/wait-until.ts";

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const ALLOWED_ORIGIN = "https://shop.example";

const publishSharedWorkflow = (sharing: object) =>
  app.publish(createGreeterDocument(), { sharing: { enabled: true, origins: [ALLOWED_ORIGIN], ...sharing } });
const startPublicCall = (id: string, origin = ALLOWED_ORIGIN, body = {}) =>
  app.send("POST", `/public/workflows/${id}/calls`, body, null, { origin });

test("rejects public calls until sharing is enabled", async () => {
  const id = await app.publish(createGreeterDocument());
  expect((await startPublicCall(id, app.origin)).body.error.code).toBe("not-shared");
  await app.ok("PATCH", `/workflows/${id}`, { sharing: { enabled: true } });
  expect((await startPublicCall(id, app.origin)).status).toBe(201);
});

test("normalizes origins, and preserves the other sharing fields on a partial update", async () => {
  const path = `/workflows/${await publishSharedWorkflow({ perMinute: 3 })}`;
  const origins = [" Shop.Example ", "https://www.example.com:443/pricing?a=1", "http://localhost:3000/"];
  expect((await app.ok("PATCH", path, { sharing: { origins } })).sharing).toEqual({
    enabled: true,
    origins: [ALLOWED_ORIGIN, "https://www.example.com", "http://localhost:3000"],
    perMinute: 3,
    maxConcurrent: 10,
  });
  for (const origin of ["", "file:///page.html", "*.example.com"]) {
    expect((await app.send("PATCH", path, { sharing: { origins: [origin] } })).status).toBe(400);
  }
});

test("accepts requests and sets CORS headers only for an allowed origin", async () => {
  const id = await publishSharedWorkflow({});
  const getCorsResult = async (origin: string) => {
    const preflight = await app.send("OPTIONS", `/public/workflows/${id}/calls`, undefined, null, {
      origin,
      "access-control-request-method": "POST",
    });
    const response = await startPublicCall(id, origin);
    return [response.status, ...[preflight, response].map(({ headers }) => headers.get("access-control-allow-origin"))];
  };
  expect(await getCorsResult(ALLOWED_ORIGIN)).toEqual([201, ALLOWED_ORIGIN, ALLOWED_ORIGIN]);
  for (const origin of [`${ALLOWED_ORIGIN}.other.example`, "http://shop.example", "null"])
    expect(await getCorsResult(origin)).toEqual([403, null, null]);
});

test("responds with 429 and CORS headers above the rate limit", async () => {
  const id = await publishSharedWorkflow({ perMinute: 2 });
  const responses = [await startPublicCall(id), await startPublicCall(id), await startPublicCall(id)];
  expect(responses.map(({ status }) => status)).toEqual([201, 201, 429]);
  expect(responses[2]!.headers.get("access-control-allow-origin")).toBe(ALLOWED_ORIGIN);
  expect(responses[2]!.headers.get("retry-after")).toBe("60");
});

test("enforces maxConcurrent under concurrency and across a restart, and releases the lease when a call ends", async () => {
  const id = await publishSharedWorkflow({ maxConcurrent: 2 });
  const accepted = (await Promise.all([1, 2, 3, 4, 5].map(() => startPublicCall(id)))).filter(
    ({ status }) => status === 201,
  );
  expect(accepted).toHaveLength(2);
  await app.abortDurableObject("LEASES", id);
  expect((await startPublicCall(id)).body.error.code).toBe("busy");
  await app.ok("POST", `/calls/${accepted[0]!.body.callId}/hangup`);
  await waitUntil(async () => (await startPublicCall(id)).status === 201);
});

test("releases the lease of a request that fails after authorization", async () => {
  const id = await publishSharedWorkflow({ maxConcurrent: 1 });
  expect((await startPublicCall(id, ALLOWED_ORIGIN, { variables: { unknown: 1 } })).status).toBe(400);
  expect((await startPublicCall(id)).status).toBe(201);
});
