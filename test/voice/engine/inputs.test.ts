import { expect, test } from "vitest";
import { validateInputs } from "../../../worker/voice/engine/inputs.ts";
import { buildQuestionNode, buildVariable, buildVoiceDocument } from "./documents.ts";
import { NOW } from "./harness.ts";

const input = true;
const document = buildVoiceDocument(
  [
    buildVariable("age", "integer", { input, public: true, min: 0 }),
    buildVariable("mail", "email", { input }),
    buildVariable("zip", "digits", { input }),
    buildVariable("vip", "boolean", { input }),
    buildVariable("plan", "string", { input, options: ["Pro", "Free"] }),
    buildVariable("inner", "string"),
  ],
  [buildQuestionNode("a")],
  [],
);
const validateTestInputs = (inputs: any, publicOnly = false) => validateInputs(document, inputs, NOW, { publicOnly });

test("converts inputs to their variables' types, and omits null and blank values", () => {
  expect(validateTestInputs({ age: 0, mail: "Jo@Example.com", plan: "pro", vip: null, zip: "" })).toEqual({
    variables: { age: 0, mail: "jo@example.com", plan: "Pro" },
  });
});

test.each([
  { inner: "x" },
  { unknown: 1 },
  { constructor: 1 },
  { age: "4" },
  { age: 1.5 },
  { age: -1 },
  { zip: 2139 },
  { vip: "yes" },
  { mail: "jo" },
  { plan: "Gold" },
])("rejects %j with an error that names the variable", (inputs) => {
  expect(validateTestInputs(inputs)).toEqual({ error: expect.stringContaining(`"${Object.keys(inputs)[0]}"`) });
});

test("accepts only public variables with publicOnly, and converts string values", () => {
  expect(validateTestInputs({ age: "4" }, true)).toEqual({ variables: { age: 4 } });
  expect(validateTestInputs({ vip: true }, true)).toEqual({ error: expect.stringContaining("public") });
});
