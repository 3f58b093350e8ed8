import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import {
  buildAgentDocument,
  buildHttpTool,
  buildMergeNode,
  buildParallelEdge,
  buildToolNode,
} from "../../agents/documents.ts";
import { type App, startApp } from "../../support/app.ts";
import { createElseEdge } from "../../support/edges.ts";
import { buildEndNode, buildQuestionNode, buildVoiceDocument } from "../../voice/call/documents.ts";
import { measureMilliseconds } from "../timing.ts";

const KILOBYTE = 1024;
const MEGABYTE = 1024 * KILOBYTE;

/** One benchmark case. `prepare` returns the operation to measure, which resolves with its last response. */
type LimitCase = {
  what: string;
  size: number;
  prepare(app: App, size: number): Promise<() => ReturnType<App["send"]>>;
  unlimited?: true;
};

const createArray = <Item>(length: number, createItem: (index: number) => Item) =>
  Array.from({ length }, (_, index) => createItem(index));
const createRecords = (bytes: number) =>
  createArray(Math.floor(bytes / 32), (index) => ({ id: 100_000 + index, name: "A name" }));
const inputWorkflow = buildVoiceDocument(
  [buildQuestionNode("ask", "Your age?", { require: ["age"] }), buildEndNode("done")],
  [createElseEdge("ask", "done")],
  {
    variables: [{ name: "age", type: "integer" }],
  },
);

const CASES: LimitCase[] = [
  {
    what: "Save and publish a document (nodes)",
    size: 2000,
    async prepare(app, size) {
      const nodes = [
        ...createArray(size - 1, (n) => buildQuestionNode(`n${n}`, `Question ${n}?`)),
        buildEndNode(`n${size - 1}`),
      ];
      const draft = buildVoiceDocument(
        nodes,
        createArray(size - 1, (n) => createElseEdge(`n${n}`, `n${n + 1}`)),
      );
      return async () => {
        const saved = await app.send("POST", "/workflows", { name: "Large", draft });
        return saved.status === 201 ? app.send("POST", `/workflows/${saved.body.id}/publish`) : saved;
      };
    },
  },
  {
    what: "Open a call and type a turn (characters)",
    size: 4000,
    async prepare(app, size) {
      const [id, text] = [await app.publish(inputWorkflow), "well maybe ".repeat(size).slice(0, size)];
      return async () => app.send("POST", `/calls/${(await app.dial(id)).callId}/turns`, { text });
    },
  },
  {
    what: "A whole typed call (turns)",
    size: 300,
    unlimited: true,
    async prepare(app, size) {
      const id = await app.publish(
        buildVoiceDocument(
          [buildQuestionNode("a", "And?"), buildQuestionNode("b", "Go on."), buildEndNode("done")],
          [createElseEdge("a", "b"), createElseEdge("b", "a")],
        ),
      );
      return async () => {
        const call = await app.dial(id);
        for (let turn = 0; turn < size; turn++) await call.say(`This is what I have to say in turn ${turn}.`);
        return app.send("POST", `/calls/${call.callId}/hangup`);
      };
    },
  },
  {
    what: "A run's input (bytes)",
    size: MEGABYTE,
    async prepare(app, size) {
      const [id, input] = [
        await app.publish(buildAgentDocument([buildMergeNode("last")], [buildParallelEdge("start", "last")])),
        { items: createRecords(size) },
      ];
      return () => app.send("POST", `/workflows/${id}/runs`, { input, wait: true });
    },
  },
  {
    what: "A tool's response, in a run (bytes)",
    size: MEGABYTE,
    async prepare(app, size) {
      const { url } = app.script({ json: createRecords(size) });
      const id = await app.publish(
        buildAgentDocument(
          [buildToolNode("get")],
          [buildParallelEdge("start", "get")],
          [buildHttpTool("get", { url })],
        ),
      );
      return () => app.send("POST", `/workflows/${id}/runs`, { input: {}, wait: true });
    },
  },
  {
    what: "Upload a file (bytes)",
    size: 10 * MEGABYTE,
    async prepare(app, size) {
      const chats = `/workflows/${await app.publish(buildAgentDocument([buildMergeNode("last")], [buildParallelEdge("start", "last")]))}/chats`;
      const [{ id }, file] = [await app.ok("POST", chats, {}), Buffer.alloc(size, "a")];
      return () =>
        app.send("POST", `${chats}/${id}/files?name=a.txt`, file, app.token, { "content-type": "text/plain" });
    },
  },
];

/** Returns the peak resident memory of the workerd process (`VmHWM`). */
function getPeakMegabytes(): number {
  const pid = execFileSync("pgrep", ["-n", "-P", String(process.pid), "workerd"], { encoding: "utf8" }).trim();
  return Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)![1]) / KILOBYTE;
}

const isRejected = ({ status, body }: { status: number; body: any }) => status >= 400 || body.status === "failed";

/** Measures in a new runtime after a warm-up at 1% of the size. Memory is measured in the first round only. */
async function measureCase({ what, size: full, prepare }: LimitCase, sizeRatio: number) {
  const app = await startApp();
  try {
    await (await prepare(app, Math.ceil(full / 100)))();
    const operation = await prepare(app, Math.floor(full * sizeRatio));
    const baselineMegabytes = getPeakMegabytes();
    if (isRejected(await operation()) !== sizeRatio > 1)
      throw new Error(
        `${what}: expected ${sizeRatio > 1 ? "rejection" : "success"} at ${sizeRatio} times the size limit`,
      );
    const megabytes = Number((getPeakMegabytes() - baselineMegabytes).toFixed(1));
    return { megabytes, ms: (await measureMilliseconds(() => operation)).median };
  } finally {
    await app.stop();
  }
}

const rows = [];
for (const limitCase of CASES) {
  const [tenth, full] = [await measureCase(limitCase, 0.1), await measureCase(limitCase, 1)];
  rows.push({
    what: limitCase.what,
    size: limitCase.size,
    tenthMs: tenth.ms,
    fullMs: full.ms,
    timeRatio: Number((full.ms / tenth.ms).toFixed(1)),
    tenthMegabytes: tenth.megabytes,
    fullMegabytes: full.megabytes,
    refusalMs: limitCase.unlimited ? null : (await measureCase(limitCase, 1.2)).ms,
  });
}
console.table(rows);
console.log(JSON.stringify({ bench: "limits", rows }));
