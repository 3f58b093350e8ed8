import assert from "node:assert/strict";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { resolvePackagePath } from "../../../cli/package-root.ts";
import { getMinPosition } from "../../../worker/store/schema/calls.ts";
import { buildCallEntry } from "../../../worker/voice/analytics/call-entry.ts";
import { type App, startApp } from "../../support/app.ts";
import { runProgram } from "../../support/run-program.ts";
import {
  createCallerEvent,
  createCallRecord,
  createGreeterDocument,
  createTimingEvent,
} from "../../support/samples.ts";
import { enableTmpfsStorage } from "../tmpfs.ts";

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1_000, 10_000];
const BATCH_SIZE = 200;

enableTmpfsStorage();
const cwd = mkdtempSync(join(tmpdir(), "callsheet-"));

/** Seeds through the restore route, which is much faster than archiving each call. */
async function seedCalls(app: App, size: number) {
  const restoreSection = (section: string, items: object[]) =>
    app.ok("POST", "/backup", { format: 1, source: "bench", keyCheck: null, section, items, cursor: null });
  for (let storedCount = 0; storedCount < size; storedCount += BATCH_SIZE) {
    const records = Array.from({ length: Math.min(BATCH_SIZE, size - storedCount) }, (_, index) => {
      const turns = Array.from({ length: 6 }, () => [
        createCallerEvent(`I would like ${crypto.randomUUID()}`),
        createTimingEvent(300),
      ]);
      return createCallRecord({ startedAt: new Date(1.7e12 + (storedCount + index) * 60_000).toISOString() }, turns);
    });
    const toColumnName = (field: string) =>
      field.replace(/^(from|to)$/, "$1_number").replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    const rows = records.map((record) => ({
      position: getMinPosition(Date.parse(record.startedAt)),
      ...Object.fromEntries(
        Object.entries(buildCallEntry(record).row).map(([field, value]) => [toColumnName(field), value]),
      ),
    }));
    await restoreSection("calls", rows);
    await restoreSection(
      "files",
      records.map((record) => ({
        key: `calls/${record.id}/log.json`,
        base64: btoa(JSON.stringify({ record, document: createGreeterDocument() })),
      })),
    );
  }
}

async function timeCommand({ origin, token }: App, size: number, ...args: string[]) {
  const startedAt = performance.now();
  const env = { CALLSHEET_URL: origin, CALLSHEET_TOKEN: token };
  const { output } = await runProgram(process.execPath, [resolvePackagePath("cli/bin.js"), ...args], { cwd, env });
  assert.ok(output.includes(`calls ${size}, files ${size}`), output);
  return Number(((performance.now() - startedAt) / 1000).toFixed(1));
}

const results = [];
try {
  for (const callCount of SIZES) {
    const [source, target] = [await startApp(), await startApp()];
    try {
      await seedCalls(source, callCount);
      const exportSeconds = await timeCommand(source, callCount, "export", "all.gz", "--force");
      const restoreSeconds = await timeCommand(target, callCount, "restore", "all.gz");
      results.push({
        calls: callCount,
        exportSeconds,
        restoreSeconds,
        fileKb: Math.round(statSync(join(cwd, "all.gz")).size / 1024),
      });
    } finally {
      await Promise.all([source.stop(), target.stop()]);
    }
  }
} finally {
  rmSync(cwd, { recursive: true });
}
console.log("callsheet export and restore, of six-turn calls with their logs");
console.table(results);
console.log(JSON.stringify({ bench: "backup", results }));
