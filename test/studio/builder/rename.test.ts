import { expect, test } from "vitest";
import { renameVariable } from "../../../web/studio/builder/voice/rename.ts";
import { voiceDocumentSchema } from "../../../worker/voice/document.ts";

/** Builds a document with `name` in every variable reference, and "age" in fields that are literal text. */
function buildDocument(name: string) {
  const template = `{{ ${name} }} age {{ person.age }}`;
  const equation = `{{${name}}} > 1 and {{plan}} == "{{age}}"`;
  const request = {
    url: template,
    query: { age: template },
    headers: { age: template },
    auth: { type: "bearer", token: template },
    body: { age: [template] },
  };
  return voiceDocumentSchema.parse({
    format: 1,
    kind: "voice",
    settings: {
      globalPrompt: template,
      language: template,
      errorMessage: template,
      silence: { seconds: 3, message: template },
    },
    variables: [
      { name, type: "integer", description: "age" },
      { name: "slot", type: "json", options: template, label: template },
      { name: "plan", type: "string", options: ["age", "{{age}}"] },
    ],
    tools: [
      { name: "age", type: "http", request, map: { [name]: "age" } },
      { name: "server", type: "mcp", url: template, headers: { age: template } },
    ],
    nodes: [
      {
        id: "age",
        label: "age",
        type: "conversation",
        prompt: template,
        firstMessage: template,
        reprompt: template,
        extract: [name],
        require: [name],
        tools: ["age"],
      },
      { id: "b", type: "collector", variable: name, global: { type: "equation", condition: equation } },
      {
        id: "c",
        type: "set",
        assign: [{ variable: name, value: { age: template } }],
        global: { type: "keywords", keywords: ["age"] },
      },
      { id: "d", type: "request", request, args: { age: template }, map: { [name]: "age" }, filler: template },
      {
        id: "e",
        type: "transfer",
        to: template,
        message: template,
        briefing: template,
        global: { type: "prompt", condition: template },
      },
    ],
    edges: [
      { from: "age", to: "b", type: "equation", condition: equation },
      { from: "b", to: "age", type: "prompt", condition: template, examples: ["age"] },
    ],
  });
}

test("renameVariable rewrites every reference and preserves literal text", () => {
  expect(renameVariable(buildDocument("age"), "age", "years")).toEqual(buildDocument("years"));
});
