import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import type { DoctorReport } from "../../worker/voice/doctor/report.ts";
import { requestApi, resolveServer, type Server } from "../api-client.ts";
import { buildIfStale } from "../build.ts";
import { formatCount, formatJsonLine, stripControlCharacters } from "../format.ts";
import { loadLocalSettings } from "../local/settings.ts";

const EXIT_CHECKS_NOT_RUN = 2;

type Options = { server?: string; strict?: boolean; json?: boolean };

export const doctorCommand = new Command("doctor")
  .description("try each configured provider; exits 1 if a check fails, and 2 if none could run")
  .option("--server <url>", "check that deployment instead of the local settings")
  .option("--strict", "exit 1 on a warning too")
  .option("--json", "print {ok, checks}, or {error}")
  .action(async ({ server, strict, json }: Options) => {
    try {
      const report = await (server === undefined ? runLocalChecks() : requestDoctorReport(resolveServer(server)));
      console.log(json ? formatJsonLine(report) : formatReport(report).map(stripControlCharacters).join("\n"));
      if (!report.ok || (strict && report.checks.some(({ status }) => status === "warning"))) process.exitCode = 1;
    } catch (error) {
      const { message } = error as Error;
      if (json) console.log(formatJsonLine({ error: { message } }));
      else console.error(stripControlCharacters(message));
      process.exitCode = EXIT_CHECKS_NOT_RUN;
    }
  });

function requestDoctorReport(server: Server): Promise<DoctorReport> {
  return requestApi(server, "POST", "/doctor");
}

/**
 * Runs the checks on a copy of only the D1 database, so that no stored call or run resumes and a running server is
 * unaffected.
 */
async function runLocalChecks(): Promise<DoctorReport> {
  const { data, settings } = loadLocalSettings(process.env, process.cwd());
  await buildIfStale(["worker"]);
  const { startRuntime } = await import("../local/runtime.ts");
  const temporaryDirectory = mkdtempSync(join(tmpdir(), "callsheet-"));
  try {
    if (existsSync(join(data, "d1"))) cpSync(join(data, "d1"), join(temporaryDirectory, "d1"), { recursive: true });
    const { origin, miniflare } = await startRuntime({ port: 0, data: temporaryDirectory, settings });
    return await requestDoctorReport({ origin, token: settings.CALLSHEET_TOKEN }).finally(() => miniflare.dispose());
  } finally {
    rmSync(temporaryDirectory, { recursive: true, force: true, maxRetries: 5 });
  }
}

function formatReport({ checks }: DoctorReport): string[] {
  const countByStatus = (expectedStatus: string): number =>
    checks.filter(({ status }) => status === expectedStatus).length;
  return [
    ...[...Map.groupBy(checks, ({ group }) => group)].flatMap(([group, members]) => [
      group,
      ...members.map(({ status, name, detail }) => `  ${status.padEnd(8)}${name}: ${detail}`),
    ]),
    `${countByStatus("ok")} ok, ${countByStatus("failed")} failed, ${formatCount(countByStatus("warning"), "warning")}.`,
  ];
}
