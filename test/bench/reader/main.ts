import { readFileSync } from "node:fs";
import { toText } from "../../../worker/graph/value.ts";
import { decideByRules } from "../../../worker/voice/director/nlu/decide.ts";
import type { VariableSpec } from "../../../worker/voice/director/types.ts";
import { VARIABLE_TYPES } from "../../../worker/voice/variable.ts";

/** Input patterns that are repeated to the turn length, to detect superlinear parsing time. */
const REPEATED_PATTERNS = [
  "one ",
  "1 ",
  "a ",
  "no ",
  "at ",
  "oh ",
  "a at b dot ",
  "Friday at three, no, ",
  "not 5 ",
  "may 1 ",
  "its ",
  "b c ",
  "x",
  "9",
  "yes ",
  "pro ",
  "double ",
  "1 elm street ",
];

const [file, region = "US"] = process.argv.slice(2);
if (!file) {
  console.error("Usage: npm run bench -- reader <turns.jsonl> [region]. docs/reader.md describes the file.");
  process.exit(1);
}

function runRules(variables: VariableSpec[], text: string, question?: string, today = "2027-03-09") {
  const request = {
    scope: "turn" as const,
    nodeId: "bench",
    locale: { today, timezone: "UTC", region },
    variables,
    edges: [],
    globals: [],
  };
  const startedAt = performance.now();
  const result = decideByRules(request, { text }, question ? [{ role: "agent", text: question }] : [], {
    hasModel: true,
  });
  return { ...result, ms: performance.now() - startedAt };
}

function evaluateRow(row: any) {
  const { name, type, options } = row.variable;
  const variableSpec = {
    name,
    type: type === "enum" ? "string" : type,
    options: options?.map((value: any) => ({ label: toText(value), value })),
  };
  const { decision, complete, ms } = runRules([variableSpec], row.utterance, row.question, row.today);
  return { ...row, type, value: decision.values[name] ?? null, complete, ms };
}

const roundMetric = (value: number) => Number(value.toFixed(3));
const computePercent = (rows: any[], predicate: (row: any) => boolean) =>
  roundMetric((100 * rows.filter(predicate).length) / (rows.length || 1));

function scoreRows(rows: any[]) {
  const rowsWithValue = rows.filter((row) => row.expected !== null);
  const times = rows.map((row) => row.ms).sort((left, right) => left - right);
  return {
    turns: rows.length,
    right: computePercent(rowsWithValue, (row) => row.value === row.expected),
    wrong: computePercent(rows, (row) => row.value !== null && row.value !== row.expected),
    plainComplete: computePercent(
      rowsWithValue.filter((row) => !row.more),
      (row) => row.complete,
    ),
    loadedComplete: computePercent(
      rows.filter((row) => row.more && row.kind !== "correction"),
      (row) => row.complete,
    ),
    p50Ms: roundMetric(times[Math.floor(times.length * 0.5)]),
    p99Ms: roundMetric(times[Math.floor(times.length * 0.99)]),
  };
}

/** Returns the slowest pattern at a node that extracts one variable of every type. */
function findSlowestPattern(characters: number) {
  const options = ["Pro", "Friday 15:00"].map((label) => ({ label, value: label }));
  const variableSpecs = VARIABLE_TYPES.map((type) => ({ name: type, type, ...(type === "json" && { options }) }));
  const timings = REPEATED_PATTERNS.map((filler) => {
    const text = filler.repeat(characters).slice(0, characters);
    return { characters, filler, ms: roundMetric(Math.min(...[1, 2, 3].map(() => runRules(variableSpecs, text).ms))) };
  });
  return timings.sort((left, right) => right.ms - left.ms)[0];
}

const rows = readFileSync(file, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
for (const row of rows) evaluateRow(row);
const results = rows.map(evaluateRow);
const byType = Object.entries(Object.groupBy(results, (row) => row.type)).map(([type, group]) => [
  type,
  scoreRows(group!),
]);
const total = scoreRows(results.filter((row) => row.type !== "enum"));
const longTurns = [1000, 2000, 4000].map(findSlowestPattern);
console.table({ ...Object.fromEntries(byType), "all but enum": total });
console.table(longTurns);
console.log(JSON.stringify({ ...total, longTurns }));
