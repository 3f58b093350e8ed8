import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

function runHelp(nodeVersion: string) {
  const preload = `data:text/javascript,Object.defineProperty(process.versions, "node", { value: "${nodeVersion}" })`;
  return spawnSync(process.execPath, ["--import", preload, "cli/bin.js", "--help"], { encoding: "utf8" });
}

test.each(["18.20.8", "25.9.0"])("prints one line and exits with 1 on Node.js %s", (version) => {
  const stderr = `Callsheet requires Node.js 26 or later; this is Node.js ${version}.\n`;
  expect(runHelp(version)).toMatchObject({ status: 1, stdout: "", stderr });
});

test("runs the command on Node.js 26.0.0", () => {
  expect(runHelp("26.0.0")).toMatchObject({ status: 0, stdout: expect.stringContaining("Usage") });
});
