import { spawn } from "node:child_process";
import { globSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { resolvePackagePath } from "../../cli/package-root.ts";
import { createApiClient } from "../support/client.ts";
import { runProgram } from "../support/run-program.ts";
import { createGreeterDocument } from "../support/samples.ts";
import { waitUntil } from "../support/wait-until.ts";

/** Simulates a user's shell by removing what npm adds for scripts, so `node` resolves to the system installation. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV|VITEST|CALLSHEET_)/.test(name)),
  ),
  PATH: process.env
    .PATH!.split(delimiter)
    .filter((directory) => !directory.includes("node_modules"))
    .join(delimiter),
  PORT: "0",
};

async function runExpectingSuccess(cwd: string, program: string, ...args: string[]) {
  const { code, output } = await runProgram(program, args, { cwd, env });
  expect(code, output).toBe(0);
  return output;
}

async function packTarball(directory: string) {
  await runExpectingSuccess(resolvePackagePath(), "npm", "pack", "--pack-destination", directory);
  return globSync(join(directory, "*.tgz"))[0]!;
}

/** Clones HEAD, so uncommitted changes are excluded. */
async function createGitUrl(directory: string) {
  await runExpectingSuccess(directory, "git", "clone", "--quiet", resolvePackagePath(), "source");
  return `git+${pathToFileURL(join(directory, "source"))}`;
}

test.each([
  ["a packed tarball", packTarball],
  ["a git URL", createGitUrl],
])(
  "when installed from %s, serves the studio, completes a call and passes deploy --dry-run",
  async (_, createSource) => {
    const directory = mkdtempSync(join(tmpdir(), "callsheet-"));
    onTestFinished(() => rmSync(directory, { recursive: true, maxRetries: 5 }));
    const cwd = join(directory, "an empty directory");
    mkdirSync(cwd);
    await runExpectingSuccess(
      cwd,
      "npm",
      "install",
      "--prefix",
      ".",
      "--no-audit",
      "--no-fund",
      await createSource(directory),
    );
    expect(globSync("node_modules/{react,vite,ai,typescript}", { cwd })).toEqual([]);

    // Uses a separate process group, because npx does not forward signals.
    const server = spawn("npx", ["--no", "callsheet", "start"], { cwd, env, detached: true });
    onTestFinished(() => void process.kill(-server.pid!));
    let output = "";
    for (const stream of [server.stdout, server.stderr]) stream.on("data", (bytes) => (output += bytes));
    const [, origin, token] = await waitUntil(() => output.match(/Sign in: (\S+)\/#token=(\S+)\n/), 120_000);
    expect(output.trim().split("\n")).toHaveLength(2);
    const [, script] = (await (await fetch(origin!)).text()).match(/src="(.+?\.js)"/)!;
    expect((await fetch(origin! + script)).headers.get("content-type")).toContain("javascript");
    const call = await createApiClient(origin!, token).dial(createGreeterDocument());
    expect(await call.say("Hi")).toMatchObject({ said: ["Bye."], ended: true });

    writeFileSync(join(cwd, "flow.json"), JSON.stringify(createGreeterDocument()));
    expect(await runExpectingSuccess(cwd, "npx", "--no", "callsheet", "validate", "flow.json")).toContain("0 errors");
    expect(await runExpectingSuccess(cwd, "npx", "--no", "callsheet", "export", "--server", origin!)).toContain(
      "workflows 1",
    );
    expect(await runExpectingSuccess(cwd, "npx", "--no", "callsheet", "deploy", "--dry-run")).toContain("Total Upload");
  },
);
