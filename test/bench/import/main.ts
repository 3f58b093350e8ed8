import { importFile } from "../../../worker/api/import-file.ts";
import { startApp } from "../../support/app.ts";
import { buildPromptInstruction, buildRetellEquationEdge, buildRetellPromptEdge } from "../../voice/import/exports.ts";
import { measureMilliseconds } from "../timing.ts";

/** A Retell flow in which one node in five is a function with its own tool and key, and each node needs a repair. */
function buildRetellExport(nodeCount: number, round: number): Uint8Array {
  const indexes = Array.from({ length: nodeCount }, (_, index) => index);
  const getNodeId = (index: number) => `node-${index % nodeCount}`;
  const tools = indexes
    .filter((index) => index % 5 === 0)
    .map((index) => ({
      type: "custom",
      tool_id: `tool-${index}`,
      name: `tool_${index}`,
      url: `https://api.example.com/${index}`,
      headers: { Authorization: `Bearer key-0123456789-${index}` },
      parameters: { type: "object", properties: { [`field ${index}`]: { type: "string" } } },
    }));
  const nodes = indexes.map((index) => ({
    id: getNodeId(index),
    display_position: { x: index, y: 0 },
    ...(index % 5 === 0
      ? { type: "function", tool_id: `tool-${index}`, else_edge: buildRetellPromptEdge("Else", getNodeId(index + 1)) }
      : {
          type: "conversation",
          instruction: buildPromptInstruction(`${"Help the caller. ".repeat(12)}{{name ${index}}} {{user_number}}`),
        }),
    edges: [
      buildRetellPromptEdge("They agree", getNodeId(index + 1)),
      buildRetellEquationEdge(`{{score ${index}}}`, ">", `${round}`, getNodeId(index + 7)),
      buildRetellPromptEdge("They leave"),
    ],
  }));
  return Buffer.from(JSON.stringify({ conversationFlow: { start_node_id: getNodeId(0), tools, nodes } }));
}

async function measureImport(method: string, runImport: (bytes: Uint8Array) => unknown) {
  const rows = [];
  for (const nodes of [500, 50, 1_500]) {
    const { first, median } = await measureMilliseconds((round) => {
      const bytes = buildRetellExport(nodes, round);
      return () => runImport(bytes);
    });
    rows.push({ through: method, nodes, firstMs: first, medianMs: median });
  }
  return rows;
}

// Measures the server first, because its idle connection would time out during the in-process measurement.
const app = await startApp();
const overHttp = await measureImport("POST /api/import", (bytes) => app.ok("POST", "/import", bytes)).finally(app.stop);
const rows = [...overHttp, ...(await measureImport("this process", importFile))];
console.table(rows);
console.log(JSON.stringify({ bench: "import", rows }));
