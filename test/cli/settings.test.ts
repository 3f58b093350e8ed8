import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { loadLocalSettings } from "../../cli/local/settings.ts";

let directory: string;
beforeEach(() => {
  directory = mkdtempSync(join(tmpdir(), "callsheet-"));
});
afterEach(() => rmSync(directory, { recursive: true }));

test("generates the token and the secret key once, and stores them with mode 0600", () => {
  const first = loadLocalSettings({}, directory);
  expect(first.settings.CALLSHEET_TOKEN).toMatch(/^[\da-f]{64}$/);
  expect(first.settings.CALLSHEET_SECRET_KEY).not.toBe(first.settings.CALLSHEET_TOKEN);
  expect(loadLocalSettings({}, directory)).toEqual(first);
  expect(statSync(join(first.data, "token")).mode & 0o777).toBe(0o600);
});

test("prefers the environment to .dev.vars, and parses a file with a BOM and CRLF", () => {
  writeFileSync(
    join(directory, ".dev.vars"),
    '\uFEFFOPENAI_API_KEY="file"\r\n# Note\r\nexport GOOGLE_API_KEY=file\r\nPORT = 9000\r\n',
  );
  expect(loadLocalSettings({ GOOGLE_API_KEY: "environment" }, directory)).toMatchObject({
    port: 9000,
    settings: { OPENAI_API_KEY: "file", GOOGLE_API_KEY: "environment" },
  });
});

test("ignores .dev.vars when CALLSHEET_TOKEN is set, and omits unrelated variables", () => {
  writeFileSync(join(directory, ".dev.vars"), "OPENAI_API_KEY=file");
  const { settings } = loadLocalSettings({ CALLSHEET_TOKEN: "given", HOME: "/home" }, directory);
  expect(settings).toEqual({ CALLSHEET_TOKEN: "given", CALLSHEET_SECRET_KEY: expect.any(String) });
});

test("throws an error that names an invalid environment variable", () => {
  expect(() => loadLocalSettings({ PORT: "http" }, directory)).toThrow(/^PORT/);
  expect(() => loadLocalSettings({ CALLSHEET_PUBLIC_URL: "calls.example" }, directory)).toThrow(
    /^CALLSHEET_PUBLIC_URL/,
  );
});
