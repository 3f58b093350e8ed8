import { expect, test } from "vitest";
import { importFile } from "../../worker/api/import-file.ts";
import { retellFlow } from "../voice/import/exports.ts";

const importContent = (content: string | object) =>
  importFile(Buffer.from(typeof content === "string" ? content : JSON.stringify(content)));

test("importFile ignores a BOM and CRLF line endings", () => {
  expect(importContent(`\uFEFF${JSON.stringify(retellFlow, null, 2).replaceAll("\n", "\r\n")}\r\n`)).toEqual(
    importContent(retellFlow),
  );
});

test("imports a Callsheet export unchanged, with or without workflow settings", () => {
  const { draft } = importContent(retellFlow);
  const behavior = { prompt: "Chat.", firstMessage: "Hi." };
  expect(importContent(draft)).toEqual({ source: "callsheet", draft, warnings: [] });
  expect(importContent({ id: "w", name: "Bikes", draft, behavior })).toEqual({
    source: "callsheet",
    name: "Bikes",
    draft,
    behavior,
    warnings: [],
  });
  expect(importContent({ format: 1, kind: "agent", nodes: [] }).draft.kind).toBe("agent");
  expect(() => importContent({ ...draft, nodez: [] })).toThrow(/nodez/);
});

test.each<[string | object, RegExp]>([
  ["", /is empty/],
  ["PK\u0003\u0004", /zip/],
  ["<!doctype html>", /HTML/],
  ["name: flow\nnodes: []", /YAML/],
  ["a,b\n1,2", /spreadsheet/],
  ['{\n"nodes": [1 2]}', /invalid or truncated JSON at line 2/],
  ["[".repeat(5000) + "]".repeat(5000), /maximum JSON nesting depth/],
  [[1, 2], /not a single JSON object/],
  [{ response_engine: { type: "retell-llm", llm_id: "a" } }, /single-prompt/],
  [{ name: "A", model: { provider: "openai" } }, /Vapi assistant/],
  [{ nodes: [{ id: "1", name: "Webhook", type: "n8n-nodes-base.webhook" }], connections: {} }, /n8n/],
  [{ nodes: [] }, /no nodes/],
  [
    { start_node_id: "0", nodes: Array.from({ length: 2001 }, (_, id) => ({ id, type: "end" })) },
    /maximum of 2000 nodes/,
  ],
])("rejects an unsupported file and reports its detected type (%#)", (content, expectedMessage) =>
  expect(() => importContent(content)).toThrow(expectedMessage),
);
