import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { compileFlow } from "../../../worker/voice/engine/flow.ts";
import { snapshotScenario } from "../../../worker/voice/scenarios/snapshot.ts";
import { startApp } from "../../support/app.ts";
import { createElseEdge } from "../../support/edges.ts";
import { buildEndNode, buildPromptEdge, buildQuestionNode, buildVoiceDocument } from "../../voice/call/documents.ts";
import { measureMilliseconds } from "../timing.ts";

const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"];
const CLI_PATH = join(import.meta.dirname, "../../../cli/bin.js");

const QUESTIONS = [
  ["age", "integer", "How old are you?"],
  ["member", "boolean", "Are you a member?"],
  ["day", "date", "Which day suits you?"],
  ["time", "time", "At what time?"],
  ["guests", "integer", "How many guests are coming?"],
] as const;

/** Ten turns (one for the LLM, eight for the rules including a global, and one DTMF) and a request node. */
const document: any = buildVoiceDocument(
  [
    buildQuestionNode("hello", "How can I help?"),
    ...QUESTIONS.map(([name, , question]) => buildQuestionNode(name, question, { require: [name] })),
    { id: "email", type: "collector", variable: "email", firstMessage: "What is your email address?" },
    { id: "code", type: "collector", variable: "code", firstMessage: "Key in your code.", confirm: false },
    {
      id: "book",
      type: "request",
      request: { url: "https://api.example.com/book", body: { day: "{{day}}", email: "{{email}}" } },
      map: { reference: "id" },
    },
    buildEndNode("done", "You are booked for {{day}} at {{time}}, under {{reference}}."),
    buildQuestionNode("price", "It is thirty a month.", { global: { type: "keywords", keywords: ["how much"] } }),
  ],
  [
    buildPromptEdge("hello", "Wants to book", "age"),
    { from: "age", to: "member", type: "equation", condition: "{{age}} >= 18" },
    ...["member", "day", "time", "guests", "email", "code", "book"].map((from, index, all) =>
      createElseEdge(from, all[index + 1] ?? "done"),
    ),
  ],
  {
    variables: [...QUESTIONS, ["email", "email"], ["code", "digits"], ["reference", "string"]].map(([name, type]) => ({
      name,
      type,
    })),
  },
);

/** Records a unique scenario with its own clock, and with expectations for every turn's path, lines and variables. */
async function recordScenario(index: number, flow = compileFlow(document)) {
  const utterances = [
    `I am ${18 + (index % 70)} years old`,
    index % 2 ? "yes please" : "no",
    "how much",
    `${DAYS[index % 5]} please`,
    `${1 + (index % 11)}:${10 + (index % 50)} pm`,
    `${index % 9}`,
    `caller${index} at example dot com`,
    "yes",
  ];
  const { scenario, stop } = await snapshotScenario(flow, {
    format: 1,
    name: `Call ${index}`,
    now: new Date(Date.UTC(2027, 2, 1) + index * 3_660_000).toISOString(),
    tools: { book: [{ response: { id: `B${index}` } }] },
    turns: [
      { text: `a friend from flat ${index} said I should ring you`, answers: [{ edgeId: "e1" }] },
      ...utterances.map((text) => ({ text, ...(text === "how much" && { answers: [{}] }) })),
      { digits: `${1000 + index}` },
    ],
  });
  assert.deepEqual([stop, scenario.turns.length, scenario.expect?.outcome], [undefined, 10, "done"]);
  return scenario;
}

const all = await Promise.all(Array.from({ length: 2_000 }, (_, index) => recordScenario(index)));
const directory = mkdtempSync(join(tmpdir(), "callsheet-"));
const app = await startApp();
const rows = [];
try {
  for (const count of [1_000, 10, 2_000]) {
    const scenarios = all.slice(0, count);
    const path = `/workflows/${await app.publish(document)}/scenarios`;
    const file = join(directory, `${count}.json`);
    await app.ok("PUT", path, { scenarios });
    writeFileSync(file, JSON.stringify({ draft: document, scenarios }, null, 2));
    const runners = {
      "POST /scenarios/run": () => app.ok("POST", `${path}/run`),
      "callsheet test": async () =>
        JSON.parse((await promisify(execFile)(process.execPath, [CLI_PATH, "test", file, "--json"])).stdout),
    };
    for (const [runnerName, run] of Object.entries(runners)) {
      const { first, median } = await measureMilliseconds(() => async () => assert.equal((await run()).passed, count));
      rows.push({ through: runnerName, scenarios: count, firstMs: first, medianMs: median });
    }
  }
} finally {
  await app.stop();
  rmSync(directory, { recursive: true });
}
console.table(rows);
console.log(JSON.stringify({ bench: "scenarios", rows }));
