import { expect, test } from "vitest";
import { decideByRules } from "../../../../worker/voice/director/nlu/decide.ts";

/** Reference date for relative date parsing (a Tuesday). */
export const TODAY = "2027-03-09";

export const createIntent = (id: string, examples: string[] = [], overrides = {}) => ({
  id,
  condition: "",
  examples,
  ...overrides,
});
export const createOptions = (...labels: string[]) => labels.map((label) => ({ label, value: label }));

/** Runs `decideByRules` on one turn. `input` is a transcript string or `{ digits }`. */
export function decideTestTurn(
  input: any,
  { question, history, hasModel = true, locale, ...requestOverrides }: any = {},
) {
  return decideByRules(
    {
      scope: "turn",
      nodeId: "ask",
      locale: { today: TODAY, timezone: "UTC", region: "US", ...locale },
      variables: [],
      edges: [],
      globals: [],
      ...requestOverrides,
    },
    typeof input === "string" ? { text: input } : input,
    history ?? (question ? [{ role: "agent", text: question }] : []),
    { hasModel },
  );
}

/** Registers one test per `[text, expected]` case. An `expected` of null means that no value is extracted. */
export function testExtraction(variable: any, options: any, cases: [string, unknown][]) {
  for (const [text, expected] of cases) {
    test(`extracts ${expected === null ? `no ${variable.name}` : JSON.stringify(expected)} from "${text}"`, () => {
      expect(
        decideTestTurn(text, { ...options, variables: [variable] }).decision.values[variable.name] ?? null,
      ).toEqual(expected);
    });
  }
}
