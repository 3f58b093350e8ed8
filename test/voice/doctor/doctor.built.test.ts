import { execFile } from "node:child_process";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startCarriers } from "../../mocks/callers/carriers.ts";
import { startCascade } from "../../mocks/cascade/server.ts";
import { startGemini } from "../../mocks/gemini/server.ts";
import { startOpenAi } from "../../mocks/openai/server.ts";
import { type App, startApp } from "../../support/app.ts";
import { buildGymDocument } from "../call/documents.ts";

const mocks = await Promise.all([startOpenAi(), startGemini(), startCascade(), startCarriers()]);
const [openai, gemini, cascade] = mocks;
const settings = Object.assign({}, ...mocks.map((mock) => mock.settings));
let app: App;
beforeAll(async () => {
  app = await startApp(settings);
});
afterAll(() => Promise.all([app, ...mocks].map((server) => server.stop())));

async function fetchDoctorReport() {
  const report = await app.ok("POST", "/doctor");
  return { ...report, getCheck: (name: string) => report.checks.find((check: any) => check.name.includes(name)) };
}

function runDoctorCommand(args: string[], env: object): Promise<{ status: unknown; output: string }> {
  const main = join(import.meta.dirname, "../../../cli/main.ts");
  const options = { cwd: app.data, env: { CALLSHEET_DATA: app.data, CALLSHEET_TOKEN: app.token, ...env } };
  return new Promise((resolve) =>
    execFile(process.execPath, [main, "doctor", ...args], options, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, output: stdout + stderr }),
    ),
  );
}

test("checks every configured provider, cascade component and carrier, and reports each probe", async () => {
  const report = await fetchDoctorReport();
  const problems = report.checks.filter(({ status }: any) => status !== "ok" && status !== "note");
  // CPU load can cause this warning. speech-checks.built.test.ts checks it against the measured delay.
  expect(
    problems.filter(({ detail }: any) => !/^The last word arrived \d+ ms after it ended\. A delay/.test(detail)),
  ).toEqual([]);
  const expectedNames = [
    "openai (",
    "gemini (",
    "cascade (deepgram",
    "cartesia",
    "elevenlabs",
    "openai/",
    "google/",
    "workers-ai/",
  ];
  for (const name of [...expectedNames, "twilio", "telnyx"])
    expect(report.getCheck(name), name).toMatchObject({ status: "ok" });
  expect(report.checks.filter(({ group }: any) => group === "facts").map(({ detail }: any) => detail)).toEqual([
    'They come: "The line is clear today."',
    expect.stringMatching(/^[1-9]\d* of \d+ tokens are cached/),
    expect.stringContaining("has access"),
    "Honoured.",
    "Words came before activityEnd.",
    "It answered, though it was asked not to.",
  ]);
  expect([openai, gemini, cascade].flatMap((mock) => mock.getProtocolErrors())).toEqual([]);
});

test.each([
  ["ignored", "Ignored."],
  ["refused", expect.stringMatching(/^Refused.*Cannot find field/)],
] as const)(
  "reports a contextUpdate that is %s and late transcripts as notes, not failures",
  async (behavior, detail) => {
    Object.assign(gemini.behavior, { contextUpdate: behavior, inputTranscripts: "after-end" });
    const report = await fetchDoctorReport();
    expect(report.ok).toBe(true);
    expect([report.getCheck("contextUpdate").detail, report.getCheck("activityEnd").detail]).toEqual([
      detail,
      "None came before it.",
    ]);
    gemini.behavior.inputTranscripts = "before-end";
  },
);

test("warns about non-verbatim TTS, and about a deprecated model with its workflow's name", async () => {
  openai.faults.inject("reworded-line");
  openai.models.push({ id: "gpt-old", shutdown_date: new Date(Date.now() + 20 * 86_400_000).toISOString() });
  await app.ok("POST", "/workflows", {
    name: "Front desk",
    draft: buildGymDocument({ director: { model: "openai/gpt-old" } }),
  });
  const report = await fetchDoctorReport();
  expect(report.getCheck("openai (")).toMatchObject({ status: "warning", detail: expect.stringContaining("It read") });
  expect(report.getCheck("gpt-old")).toMatchObject({
    status: "warning",
    detail: expect.stringMatching(/20 days.*Front desk/),
  });
});

test("the command reads the local workflows, and exits 1 on a warning only when strict", async () => {
  const { status, output } = await runDoctorCommand(["--json"], openai.settings);
  expect([status, JSON.parse(output).checks.at(-1).name]).toEqual([0, "openai/gpt-old"]);
  expect(await runDoctorCommand(["--strict", "--server", app.origin], {})).toMatchObject({
    status: 1,
    output: expect.stringMatching(/gpt-old.*\b0 failed, [1-9]\d* warning/s),
  });
});

test("the command exits 2 when it cannot sign in", async () => {
  const { status, output } = await runDoctorCommand(["--server", app.origin, "--json"], { CALLSHEET_TOKEN: "wrong" });
  expect([status, JSON.parse(output).error.message]).toEqual([2, expect.stringMatching(/token|sign in/i)]);
});

test("checks the models of enabled workflows, and names the workflow on failure", async () => {
  await app.publish(buildGymDocument(), { name: "Typo", speech: { provider: "gemini", voice: "Nobody" } });
  const nodes = [
    { id: "start", type: "start" },
    { id: "helper", type: "agent", model: "anthropic/any", voice: { provider: "gemini", voice: "Puck" } },
  ];
  const edges = [{ from: "start", to: "helper", type: "parallel" }];
  await app.publish({ format: 1, kind: "agent", nodes, edges }, { name: "Helper" });
  const report = await fetchDoctorReport();
  expect([report.ok, report.getCheck("Puck").status]).toEqual([false, "ok"]);
  expect(report.getCheck("Nobody").detail).toMatch(/^Speech synthesis failed.*Referenced by: Typo/);
  expect(report.getCheck("anthropic/any").detail).toMatch(/ANTHROPIC_API_KEY.*Referenced by: Helper/);
});

test("fails the checks of each invalid key, exits with 1, and redacts the keys", async () => {
  const keys = Object.keys(settings).filter((name) => /_API_KEY$|AUTH_TOKEN$/.test(name));
  const invalidSettings = { ...settings, ...Object.fromEntries(keys.map((name) => [name, `wrong-secret-${name}`])) };
  const { status, output } = await runDoctorCommand([], invalidSettings);
  expect(status).toBe(1);
  expect(output).toMatch(/^0 ok, \d+ failed/m);
  expect(output).not.toContain("wrong-secret");
});
