import { afterAll, describe, expect, test } from "vitest";
import { startMcpServer } from "../outbound/mcp-server.ts";
import { startApp } from "../support/app.ts";

const [app, mcp] = await Promise.all([startApp(), startMcpServer()]);
afterAll(async () => {
  mcp.close();
  await app.stop();
});

const KEY = "sk/live+0123456789";
await app.ok("PUT", "/secrets/KEY", { value: `${KEY}\n`, hosts: ["http://127.0.0.1:1/"] });

const testHttpTool = (request: object) => app.ok("POST", "/tools/test", { tool: { type: "http", name: "t", request } });

describe("HTTP tools", () => {
  test("parses a response as JSON or text, and preserves the digits of a large integer", async () => {
    const { url } = app.script({ text: '{"id": 12345678901234567891, "n": 2}' }, { text: "Fine" }, { status: 204 });
    expect([await testHttpTool({ url }), await testHttpTool({ url }), await testHttpTool({ url })]).toEqual([
      { ok: true, status: 200, value: { id: "12345678901234567891", n: 2 } },
      { ok: true, status: 200, value: "Fine" },
      { ok: true, status: 204, value: "" },
    ]);
  });

  test("a GET is retried under the same Idempotency-Key, and a POST is sent once", async () => {
    const [get, post] = [
      app.script({ status: 503 }, { drop: true }, {}),
      app.script({ status: 503, text: "Busy" }, {}),
    ];
    expect(await testHttpTool({ url: get.url })).toMatchObject({ ok: true });
    expect(get.requests.map(({ headers }) => headers["idempotency-key"])).toEqual(
      Array(3).fill(expect.stringContaining(get.requests[0]!.headers["idempotency-key"] as string)),
    );
    expect(await testHttpTool({ url: post.url, body: {} })).toEqual({
      ok: false,
      reason: "status",
      status: 503,
      message: "The server responded with status 503. Busy",
    });
    expect(post.requests).toHaveLength(1);
  });

  test("reports distinct reasons for a timeout, a dropped connection and an oversized response", async () => {
    expect(await testHttpTool({ url: app.script({ until: () => false }).url, timeoutMs: 200 })).toMatchObject({
      reason: "timeout",
    });
    expect(await testHttpTool({ url: app.script({ drop: true }).url, body: {} })).toMatchObject({ reason: "network" });
    const large = app.script({ text: "x".repeat(1024 * 1024 + 1) });
    expect(await testHttpTool({ url: large.url })).toMatchObject({
      reason: "too-large",
      message: expect.stringContaining("1 MB"),
    });
    expect(large.requests).toHaveLength(1);
  });
});

describe("secrets", () => {
  test("exposes no secret value in API responses or the database", async () => {
    expect((await app.ok("GET", "/secrets")).items).toEqual([
      { name: "KEY", hosts: ["127.0.0.1"], updatedAt: expect.any(String) },
    ]);
    expect(JSON.stringify(await app.db.prepare("select * from secrets").all())).not.toContain("0123456789");
  });

  test("sends a secret to its host, and redacts it from responses and errors, including later ones", async () => {
    const { url, requests } = app.script(
      { json: { echo: KEY } },
      { status: 401, text: `Bad ${encodeURIComponent(KEY)}` },
    );
    expect((await testHttpTool({ url, auth: { type: "bearer", token: "{{ secrets.KEY }}" } })).value).toEqual({
      echo: "[secret]",
    });
    expect(requests[0]!.headers.authorization).toBe(`Bearer ${KEY}`);
    expect((await testHttpTool({ url })).message).toBe("The server responded with status 401. Bad [secret]");
  });

  test("fails before sending if a secret is missing or bound to another host", async () => {
    const { url, requests } = app.script({});
    const request = { url, headers: { "X-Key": "{{ secrets.OTHER }}" } };
    await app.ok("PUT", "/secrets/OTHER", { value: "elsewhere", hosts: ["api.example.com"] });
    expect(await testHttpTool(request)).toMatchObject({
      reason: "secret",
      message: expect.stringContaining("api.example.com"),
    });
    await app.ok("DELETE", "/secrets/OTHER");
    expect(await testHttpTool(request)).toMatchObject({
      reason: "secret",
      message: expect.stringContaining("no secret OTHER"),
    });
    expect(requests).toEqual([]);
  });

  test("rejects a secret without a specific host", async () => {
    for (const hosts of [[], ["*"]])
      expect((await app.send("PUT", "/secrets/A", { value: "value", hosts })).status).toBe(400);
  });
});

describe("MCP tools", () => {
  const tool = { type: "mcp", name: "shop", url: mcp.url, headers: { Authorization: "Bearer {{ secrets.KEY }}" } };
  const callMcpTool = (operation: string, args = {}, overrides = {}) =>
    app.ok("POST", "/tools/test", { tool: { ...tool, ...overrides }, operation, args });

  test("discovers an MCP server's tools", async () => {
    const { items } = await app.ok("POST", "/tools/discover", { tool });
    expect(items[0]).toMatchObject({ name: "orders.find", description: "Find one", parameters: { required: ["id"] } });
  });

  test("sends only the arguments to a strict server", async () => {
    expect(await callMcpTool("orders.find", { id: "7" })).toEqual({
      ok: true,
      value: { id: "7", seen: "Bearer [secret]" },
    });
  });

  test("reports an isError result as a failure with its message", async () => {
    expect(await callMcpTool("refuse")).toEqual({ ok: false, reason: "tool", message: "Out of stock" });
    expect(await callMcpTool("unknown")).toMatchObject({ ok: false, reason: "tool" });
  });

  test("reinitializes an expired MCP session and retries the tool call once", async () => {
    Object.assign(mcp.state, { calls: [], pendingSessionDropCount: 1 });
    expect(await callMcpTool("orders.find", { id: "8" })).toMatchObject({ ok: true });
    mcp.state.pendingSessionDropCount = 2;
    expect(await callMcpTool("orders.find", { id: "9" })).toMatchObject({ ok: false, status: 404 });
    expect(mcp.state.calls).toEqual(["8"]);
  });

  test("enforces the allowlist, the timeout and the size limit", async () => {
    expect(await callMcpTool("refuse", {}, { allow: ["orders.find"] })).toMatchObject({ reason: "bad-tool" });
    expect(await callMcpTool("hang", {}, { timeoutMs: 300 })).toMatchObject({ reason: "timeout" });
    expect(await callMcpTool("flood", {}, { timeoutMs: 10_000 })).toMatchObject({ reason: "too-large" });
  });
});
