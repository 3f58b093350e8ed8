import { execFile, execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { resolveServer } from "../../cli/api-client.ts";
import { startApp } from "../support/app.ts";
import { CLI_PATH } from "../support/run-program.ts";
import { buildGymDocument } from "../voice/call/documents.ts";
import { buildBookingScenario, buildClinicDocument, cloneAndEdit } from "../voice/scenarios/clinic.ts";

const app = await startApp();
const directory = mkdtempSync(join(tmpdir(), "callsheet-"));
afterAll(async () => {
  await app.stop();
  rmSync(directory, { recursive: true });
});

const serverEnv = { CALLSHEET_URL: app.origin, CALLSHEET_TOKEN: app.token };
const readJson = (file: string) => JSON.parse(readFileSync(join(directory, file), "utf8"));
const writeJson = (file: string, value: object) => writeFileSync(join(directory, file), JSON.stringify(value));

function runCli(args: string, settings = {}, input = "") {
  return new Promise<{ status: number; stdout: string; stderr: string }>((resolve) => {
    const options = { cwd: directory, env: { PATH: process.env.PATH, ...settings } };
    execFile(process.execPath, [CLI_PATH, ...args.split(" ")], options, (error, stdout, stderr) =>
      resolve({ status: Number(error?.code ?? 0), stdout, stderr }),
    ).stdin!.end(input);
  });
}

test("test runs scenario files offline, accepts a BOM and CRLF, and sets the exit code from the results", async () => {
  writeJson("clinic.json", buildClinicDocument());
  mkdirSync(join(directory, "cases"));
  writeFileSync(
    join(directory, "cases/one.json"),
    `\uFEFF${JSON.stringify(buildBookingScenario(), null, 2).replaceAll("\n", "\r\n")}`,
  );
  writeJson("wrong.json", [buildBookingScenario({ name: "Red\u001b[31m\u009b", expect: { outcome: "sorry" } })]);
  const [passed, failed, noScenarios] = await Promise.all(
    ["test clinic.json cases --json", "test clinic.json cases wrong.json", "test clinic.json"].map((args) =>
      runCli(args),
    ),
  );
  expect([passed!.status, failed!.status, noScenarios!.status]).toEqual([0, 1, 2]);
  expect(JSON.parse(passed!.stdout)).toMatchObject({ passed: 1, results: [{ file: "cases/one.json" }] });
  expect(failed!.stdout).toContain('Turn 2 "tomorrow": Expected outcome sorry, actual booked.');
  expect(failed!.stdout).not.toMatch(/[^\n\P{Cc}]/u);
});

test("talk calls a file with mocked tools, and saves a scenario that passes", async () => {
  writeJson("talked.json", buildClinicDocument());
  writeJson("mocks.json", buildBookingScenario());
  const args = "talk talked.json --mocks mocks.json --save saved.json --var name=\u001b[2JAl";
  const { status, stdout } = await runCli(args, {}, "\uFEFFan appointment\r\ntomorrow\r\n");
  expect([status, stdout]).toEqual([0, expect.stringContaining("Agent: Booked for 2027-03-09 at 09:30.")]);
  expect(stdout).not.toContain("\u001b");
  expect((await runCli("test talked.json saved.json")).stdout).toContain("1 passed");
});

test("talk calls a server's workflow by name, and hangs up at the end of stdin", async () => {
  await app.publish(buildGymDocument(), { name: "Gym" });
  const { stdout } = await runCli("talk gym --json", serverEnv, "how much\n");
  const turn = JSON.parse(stdout.trim().split("\n")[1]!);
  expect([turn.path, (await app.ok("GET", `/calls/${turn.callId}`)).status]).toEqual([["price", "ask"], "ended"]);
});

test("push and pull exit with 3 on conflicting edits unless --force is set", async () => {
  const id = await app.publish(buildClinicDocument(), { name: "Front Desk" });
  const fetchWorkflow = () => app.ok("GET", `/workflows/${id}`);
  const buildGreetingDocument = (greeting: string) =>
    cloneAndEdit(buildClinicDocument(), ({ nodes }) => (nodes[0].firstMessage = greeting));
  await app.ok("POST", `/workflows/${id}/scenarios`, buildBookingScenario());
  expect((await runCli(`pull ${id}`, serverEnv)).status).toBe(0);
  writeJson("front-desk.json", { ...readJson("front-desk.json"), draft: buildGreetingDocument("From the file.") });
  await app.ok("PATCH", `/workflows/${id}`, { draft: buildGreetingDocument("From the studio.") });

  const conflictResults = await Promise.all(
    ["push", "pull"].map((command) => runCli(`${command} front-desk.json`, serverEnv)),
  );
  expect(conflictResults.map(({ status }) => status)).toEqual([3, 3]);
  expect((await fetchWorkflow()).draft).toEqual(buildGreetingDocument("From the studio."));
  expect(readJson("front-desk.json")).toMatchObject({
    draft: buildGreetingDocument("From the file."),
    scenarios: [buildBookingScenario()],
  });

  await runCli("push front-desk.json --force --publish", serverEnv);
  expect(await fetchWorkflow()).toMatchObject({ draft: buildGreetingDocument("From the file."), publishedVersion: 2 });
  writeJson("front-desk.json", { ...readJson("front-desk.json"), scenarios: [] });
  const secondPush = await runCli("push front-desk.json --publish --json", serverEnv);
  expect(JSON.parse(secondPush.stdout)).toMatchObject({
    changed: ["scenarios"],
    published: false,
    publishedVersion: 2,
  });
});

test("pull and push round-trip the STT and endpointing settings", async () => {
  const speech = { recogniser: "none", keywords: ["Acme Dental"], patienceMs: 600, maxEndpointingDelayMs: 5000 };
  const id = await app.publish(buildGymDocument(), { name: "Hints", speech });
  await runCli(`pull ${id}`, serverEnv);
  expect(readJson("hints.json").speech).toEqual(speech);
  const editedSpeech = { ...speech, recogniser: "openai", keywords: ["Invisalign"] };
  writeJson("hints.json", { ...readJson("hints.json"), speech: editedSpeech });
  await runCli("push hints.json", serverEnv);
  expect((await app.ok("GET", `/workflows/${id}`)).speech).toEqual(editedSpeech);
});

test("push without a lock file overwrites an earlier commit, and --publish rejects an invalid draft", async () => {
  const runGit = (args: string) =>
    execFileSync("git", `-c user.name=Test -c user.email=test@example.com ${args}`.split(" "), {
      cwd: directory,
      env: { PATH: process.env.PATH },
      stdio: "pipe",
    });
  writeJson("built.json", buildGymDocument());
  for (const args of ["init", "add built.json", "commit -m first"]) runGit(args);
  const { id } = JSON.parse((await runCli("push built.json --json", serverEnv)).stdout);
  rmSync(join(directory, "built.json.lock"));
  writeJson("built.json", { ...buildGymDocument(), start: "nowhere" });
  expect((await runCli("push built.json --publish", serverEnv)).status).toBe(1);
  writeJson("built.json", buildGymDocument({ maxMinutes: 5 }));
  expect((await runCli("push built.json --publish", serverEnv)).status).toBe(0);
  expect(await app.ok("GET", `/workflows/${id}`)).toMatchObject({
    revision: 2,
    draft: { settings: { maxMinutes: 5 } },
  });
  expect(existsSync(join(directory, "built.json.lock"))).toBe(true);
});

test("resolveServer uses the stored token only for loopback, and requires HTTPS for other hosts", () => {
  mkdirSync(join(directory, ".callsheet"));
  writeFileSync(join(directory, ".callsheet/token"), "kept\n");
  expect(resolveServer(undefined, { PORT: "9000" }, directory)).toEqual({
    origin: "http://127.0.0.1:9000",
    token: "kept",
  });
  expect(() => resolveServer("https://calls.example.com", {}, directory)).toThrow("Set CALLSHEET_TOKEN");
  expect(() => resolveServer("http://calls.example.com", { CALLSHEET_TOKEN: "given" }, directory)).toThrow("https://");
});
