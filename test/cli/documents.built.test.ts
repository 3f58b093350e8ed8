import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { CLI_PATH } from "../support/run-program.ts";
import { vapiFlow } from "../voice/import/exports.ts";

const directory = mkdtempSync(join(tmpdir(), "callsheet-"));
afterAll(() => rmSync(directory, { recursive: true }));

const runCli = (args: string, input?: string) =>
  spawnSync(process.execPath, [CLI_PATH, ...args.split(" ")], { cwd: directory, input, encoding: "utf8" });

test("import writes a valid document, and requires --force to overwrite a file", () => {
  const source = JSON.stringify(vapiFlow);
  expect(runCli("import - -o flow.json", source)).toMatchObject({
    status: 0,
    stdout: "",
    stderr: expect.stringContaining("from vapi"),
  });
  expect(runCli("validate flow.json")).toMatchObject({ status: 0, stdout: expect.stringContaining("0 errors") });
  writeFileSync(join(directory, "flow.json"), "mine");
  expect(runCli("import - -o flow.json", source)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--force"),
  });
  expect(readFileSync(join(directory, "flow.json"), "utf8")).toBe("mine");
});

test("validate exits with 1 on a validation error, and with 2 on an unreadable file", () => {
  const invalidResult = runCli("validate - --json", JSON.stringify({ format: 1, kind: "voice", nodes: [] }));
  expect([invalidResult.status, JSON.parse(invalidResult.stdout)]).toMatchObject([
    1,
    { files: [{ issues: [{ code: "no-start" }] }] },
  ]);
  expect(runCli("validate missing.json")).toMatchObject({ status: 2, stdout: expect.stringContaining("missing.json") });
});
