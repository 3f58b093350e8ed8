import { expect, onTestFinished, test } from "vitest";
import { startApp } from "../support/app.ts";

test("needs-model is reported only for a model whose key is not set", async () => {
  const app = await startApp({ ANTHROPIC_API_KEY: "key" });
  onTestFinished(app.stop);
  const document = { format: 1, kind: "voice", start: "bye", nodes: [{ id: "bye", type: "end", prompt: "Say bye" }] };
  const validateWithModel = async (model: string) =>
    (await app.ok("POST", "/validate", { ...document, settings: { director: { model } } })).issues;
  expect(await validateWithModel("anthropic/claude")).toEqual([]);
  expect(await validateWithModel("openai/gpt")).toMatchObject([{ code: "needs-model" }]);
});
