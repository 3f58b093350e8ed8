import { globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { resolvePackagePath } from "../../cli/package-root.ts";
import { startCloudflare } from "../mocks/cloudflare/server.ts";
import { runProgram } from "../support/run-program.ts";

const MIGRATION_COUNT = globSync("*.sql", { cwd: resolvePackagePath("migrations") }).length;
const buildExpectedFailure = (message: string) => ({ code: 1, output: expect.stringContaining(message) });

/** Runs the real wrangler with a temporary HOME against a mock Cloudflare API. */
async function startDeployFixture() {
  const { state, environment, close } = await startCloudflare();
  const cwd = mkdtempSync(join(tmpdir(), "callsheet-"));
  onTestFinished(() => {
    close();
    rmSync(cwd, { recursive: true });
  });
  async function runDeploy(args = "", envOverrides = {}) {
    const env = { HOME: cwd, TMPDIR: cwd, ...environment, ...envOverrides };
    const argv = [resolvePackagePath("cli/bin.js"), "deploy", ...args.split(" ").filter(Boolean)];
    const result = await runProgram(process.execPath, argv, { cwd, env });
    expect(state.unhandledRequests).toEqual([]);
    return result;
  }
  return { state, cwd, deploy: runDeploy };
}

test("deploy creates all resources, and an upgrade preserves them without local state", async () => {
  const { state, cwd, deploy: runDeploy } = await startDeployFixture();
  const first = await runDeploy("--name front-desk");
  expect(first.code, first.output).toBe(0);
  const { secrets, metadata, modules, migrationsAtUpload } = state.workers.get("front-desk")!;
  const link = `Sign in: https://front-desk.example.workers.dev/#token=${secrets.CALLSHEET_TOKEN}\n`;
  expect(first.output).toContain(link);
  expect(first.output).not.toContain(secrets.CALLSHEET_SECRET_KEY);
  expect(readFileSync(globSync(`${cwd}/.callsheet/deployments/*/secret-key`)[0]!, "utf8")).toBe(
    secrets.CALLSHEET_SECRET_KEY,
  );
  expect(migrationsAtUpload).toBe(MIGRATION_COUNT);
  expect(modules).toEqual(expect.arrayContaining(globSync("*.js", { cwd: resolvePackagePath("dist/worker") })));
  expect(metadata.bindings.map(({ name }: any) => name)).not.toContain("CALLSHEET_LOCAL");
  expect(state.requests).toContainEqual(expect.stringMatching(/^PUT .*schedules/));
  expect(globSync("callsheet-deploy-*", { cwd })).toEqual([]);

  expect((await runDeploy("--name front-desk")).output).toContain(link);
  rmSync(join(cwd, ".callsheet"), { recursive: true });
  writeFileSync(
    join(cwd, "keys"),
    "\ufeffOPENAI_API_KEY='sk-$HOME'\r\nCALLSHEET_SECRET_KEY=other\r\nCALLSHEET_TOKEN=other\r\n",
  );
  expect(await runDeploy("--name front-desk --settings keys")).toMatchObject({
    code: 0,
    output: expect.stringContaining("token are unchanged"),
  });
  const upgraded = state.workers.get("front-desk")!;
  expect(upgraded.secrets).toEqual({ ...secrets, OPENAI_API_KEY: "sk-$HOME" });
  expect(upgraded.metadata.code_update_strategy).toMatchObject({ mode: "deferred" });
  expect([state.databases.size, state.buckets.size]).toEqual([1, 1]);

  state.failurePattern = /secrets/;
  expect(await runDeploy("--name front-desk")).toMatchObject(buildExpectedFailure("wrangler secret list failed"));
  state.failurePattern = undefined;
  [...state.databases.values()][0]!.sqlite.exec("INSERT INTO d1_migrations (name) VALUES ('9999_later.sql')");
  expect(await runDeploy("--name front-desk")).toMatchObject(buildExpectedFailure("Upgrade Callsheet"));
  state.databases.clear();
  expect(await runDeploy("--name front-desk")).toMatchObject(buildExpectedFailure("may not be a Callsheet deployment"));
  expect(state.workers.get("front-desk")).toBe(upgraded);
});

test("deploy reports each failed precondition, and succeeds on retry", async () => {
  const { state, deploy: runDeploy } = await startDeployFixture();
  expect(await runDeploy("--name Front_Desk")).toMatchObject(buildExpectedFailure("lowercase"));
  expect(await runDeploy("", { CLOUDFLARE_API_TOKEN: undefined })).toMatchObject(
    buildExpectedFailure("npx wrangler login"),
  );
  const second = { id: "b".repeat(32), name: "Second" };
  const account = `--account ${second.id}`;
  expect(await runDeploy(account, { CLOUDFLARE_API_TOKEN: undefined })).toMatchObject(
    buildExpectedFailure("npx wrangler login"),
  );
  state.accounts.push(second);
  expect(await runDeploy()).toMatchObject(buildExpectedFailure(`${second.id}  Second`));
  state.hasR2 = false;
  expect(await runDeploy("--account Second")).toMatchObject(buildExpectedFailure("R2 is not enabled"));
  expect(state.databases.size).toBe(0);
  state.hasR2 = true;
  state.failurePattern = /^PUT/;
  expect(await runDeploy(account)).toMatchObject(buildExpectedFailure("can be retried"));
  state.failurePattern = undefined;
  expect(await runDeploy(account)).toMatchObject({ code: 0, output: expect.stringContaining("#token=") });
  expect(state.databases.size).toBe(1);
  expect(state.requests.filter((request) => request.includes("a".repeat(32)))).toEqual([]);
});

test("deploy --dry-run validates the upload and sends no API requests", async () => {
  const { state, deploy: runDeploy } = await startDeployFixture();
  expect(await runDeploy("--dry-run", { CLOUDFLARE_API_TOKEN: undefined })).toMatchObject({
    code: 0,
    output: expect.stringContaining("Total Upload"),
  });
  expect(state.requests).toEqual([]);
});
