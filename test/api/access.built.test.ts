import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type App, startApp } from "../support/app.ts";
import { createGreeterDocument } from "../support/samples.ts";

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

async function signIn() {
  const { headers } = await app.send("POST", "/session", { token: app.token }, null);
  return headers.get("set-cookie")!;
}

describe("credentials", () => {
  test("every reference in the OpenAPI document resolves", async () => {
    const document = await app.ok("GET", "/openapi.json");
    const references = new Set(JSON.stringify(document).match(/(?<=#\/components\/schemas\/)\w+/g));
    expect(Object.keys(document.components.schemas)).toEqual(expect.arrayContaining(["Workflow", ...references]));
  });

  test("sign-in sets an HttpOnly cookie that does not contain the token", async () => {
    const cookie = await signIn();
    expect(cookie).toMatch(/HttpOnly.*SameSite=Strict/);
    expect(cookie).not.toContain(app.token);
    expect((await app.send("GET", "/session", undefined, null, { cookie })).body).toMatchObject({ signedIn: true });
    expect((await app.send("GET", "/workflows", undefined, null, { cookie })).status).toBe(200);
    expect((await app.send("DELETE", "/session", undefined, null, { cookie })).headers.get("set-cookie")).toMatch(
      /Max-Age=0/,
    );
    expect((await app.send("GET", "/workflows", undefined, null, { cookie })).status).toBe(401);
  });

  test("rejects an invalid token and a tampered cookie", async () => {
    const response = await app.send("POST", "/session", { token: "wrong" }, null);
    expect([response.status, response.headers.get("set-cookie")]).toEqual([401, null]);
    const cookie = (await signIn()).replace("=", "=9");
    expect((await app.send("GET", "/workflows", undefined, null, { cookie })).status).toBe(401);
  });

  test("accepts a mutation with a session cookie only from the studio's origin", async () => {
    const cookie = await signIn();
    const postWorkflow = async (headers: object) =>
      (
        await app.send("POST", "/workflows", { name: "A", draft: createGreeterDocument() }, null, {
          cookie,
          ...headers,
        })
      ).status;
    expect(await postWorkflow({ origin: app.origin })).toBe(201);
    expect(await postWorkflow({ origin: "http://127.0.0.1:1", "sec-fetch-site": "same-site" })).toBe(403);
    expect(await postWorkflow({})).toBe(403);
  });
});

describe("bodies", () => {
  test("responds to an oversized body with 413 and the limit, without a connection reset", async () => {
    for (const megabytes of [2, 3, 9]) {
      const { status, body } = await app.send("POST", "/validate", new Uint8Array(megabytes * 1024 * 1024));
      expect([status, body.error.message]).toEqual([413, expect.stringContaining("1.75 MB")]);
    }
  });

  test("responds with 400 to invalid JSON or a wrong Content-Type", async () => {
    const invalidJson = await app.send("POST", "/validate", Buffer.from("{nodes"));
    expect([invalidJson.status, invalidJson.body.error.message]).toEqual([400, expect.stringContaining("JSON")]);
    const wrongContentType = await app.send("POST", "/validate", createGreeterDocument(), app.token, {
      "content-type": "text/plain",
    });
    expect([wrongContentType.status, wrongContentType.body.error.message]).toEqual([
      400,
      expect.stringContaining("Content-Type"),
    ]);
  });

  test("parses a document with a byte order mark and CRLF line endings", async () => {
    const fileContent = `\uFEFF${JSON.stringify(createGreeterDocument(), null, 2).replaceAll("\n", "\r\n")}`;
    expect(await app.ok("POST", "/validate", Buffer.from(fileContent))).toEqual(
      await app.ok("POST", "/validate", createGreeterDocument()),
    );
  });

  test("responds to an unknown route with a JSON 404 error", async () => {
    expect(await app.send("GET", "/nothing")).toMatchObject({ status: 404, body: { error: { code: "not-found" } } });
  });
});

describe("settings", () => {
  test("lists missing environment variables and webhook URLs without exposing credentials", async () => {
    await app.restart({
      OPENAI_API_KEY: "planted-key",
      TWILIO_AUTH_TOKEN: "planted-token",
      CALLSHEET_PUBLIC_URL: "https://calls.example/",
    });
    const settings = await app.ok("GET", "/settings");
    expect(JSON.stringify(settings)).not.toContain("planted");
    expect(settings.providers.slice(0, 2)).toMatchObject([
      { id: "openai", configured: true, missing: [] },
      { id: "anthropic", configured: false, missing: ["ANTHROPIC_API_KEY"] },
    ]);
    expect(settings.carriers[0]).toMatchObject({
      missing: ["TWILIO_ACCOUNT_SID"],
      webhookUrl: "https://calls.example/api/phone/twilio/voice",
    });
  });

  test("invalidates sessions when CALLSHEET_TOKEN changes, and rejects requests when it is unset", async () => {
    const cookie = await signIn();
    await app.restart({ CALLSHEET_TOKEN: "another-token" });
    expect((await app.send("GET", "/workflows", undefined, null, { cookie })).status).toBe(401);
    await app.restart({ CALLSHEET_TOKEN: "" });
    expect((await app.send("GET", "/workflows", undefined, "undefined")).body.error.code).toBe("no-token");
    expect((await app.send("POST", "/session", { token: "" }, null)).status).toBe(401);
  });
});
