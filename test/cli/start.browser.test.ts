import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { resolvePackagePath } from "../../cli/package-root.ts";
import { createApiClient } from "../support/client.ts";
import { createGreeterDocument } from "../support/samples.ts";
import { waitUntil } from "../support/wait-until.ts";

// This file is in the browser test project because it needs the studio build.
const cwd = mkdtempSync(join(tmpdir(), "callsheet-"));
afterAll(() => rmSync(cwd, { recursive: true, maxRetries: 5 }));

function spawnServer(port = "0") {
  const child = spawn(process.execPath, [resolvePackagePath("cli/bin.js"), "start"], { cwd, env: { PORT: port } });
  const exited = once(child, "close");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (bytes) => (output += bytes));
  async function stop() {
    child.kill();
    await exited;
  }
  onTestFinished(stop);
  return { exited, stop, output: () => output };
}

async function startServer() {
  const { output, stop } = spawnServer();
  const [, origin, token] = await waitUntil(() => output().match(/Sign in: (\S+)\/#token=(\S+)\n/), 60_000);
  return { ...createApiClient(origin!, token), origin: origin!, token, stop };
}

test("start persists the token and data across restarts, and releases the port on exit", async () => {
  const first = await startServer();
  const id = await first.publish(createGreeterDocument());
  await first.stop();
  await expect(fetch(first.origin)).rejects.toThrow();
  const second = await startServer();
  expect(second.token).toBe(first.token);
  expect((await second.dial(id)).said).toEqual(["Hello?"]);
});

test("start serves the studio on every route with a Content-Security-Policy, and the widget with CORS", async () => {
  const { origin } = await startServer();
  for (const path of ["/", "/calls/1"]) {
    const { headers } = await fetch(origin + path);
    expect(headers.get("content-type")).toContain("text/html");
    expect(headers.get("content-security-policy")).toMatch(/default-src 'self'.*frame-ancestors 'none'/);
  }
  for (const path of ["/widget.js", "/capture-worklet.js"]) {
    const { headers } = await fetch(origin + path);
    expect([headers.get("content-type"), headers.get("access-control-allow-origin")]).toEqual([
      expect.stringContaining("javascript"),
      "*",
    ]);
  }
});

test("start exits with a one-line error when the port is in use", async () => {
  const { port } = new URL((await startServer()).origin);
  const { exited, output } = spawnServer(port);
  expect((await exited)[0]).toBe(1);
  expect(output()).toBe(
    `callsheet: Port ${port} is in use. Stop the process that listens on it, or set PORT to a different port.\n`,
  );
});

test("start migrates the database before accepting requests", async () => {
  const first = await startServer();
  await first.stop();
  rmSync(join(cwd, ".callsheet", "d1"), { recursive: true });
  spawnServer(new URL(first.origin).port);
  const response = await waitUntil(() => first.send("GET", "/workflows").catch(() => undefined), 60_000);
  expect([response!.status, response!.body.items]).toEqual([200, []]);
});
