import { afterEach, describe, expect, test, vi } from "vitest";
import { buildClassifierPrompt } from "../../../worker/voice/director/classifier-prompt.ts";
import { DEFAULT_TIMEOUT_MS, decideTurn } from "../../../worker/voice/director/decide-turn.ts";
import type { DecisionRequest, VariableSpec } from "../../../worker/voice/director/types.ts";

const createRequest = (overrides: Partial<DecisionRequest> = {}): DecisionRequest => ({
  scope: "turn",
  nodeId: "a",
  locale: { today: "2027-03-08", timezone: "UTC", region: "US" },
  variables: [],
  edges: [],
  globals: [],
  ...overrides,
});
const age: VariableSpec = { name: "age", type: "integer", max: 120 };
const billing = { id: "e1", condition: "About a bill", examples: ["billing"] };
const upset = { id: "upset", condition: "They are upset", examples: [] };
const fullRequest = createRequest({ variables: [age], edges: [billing], globals: [upset] });
const ambiguousInput = { text: "it is about billing, but why would you ask me that" };

afterEach(() => vi.useRealTimers());

describe("decision source", () => {
  test("skips the classifier when the request has no variables, edges or globals", async () => {
    const classifier = vi.fn();
    expect(await decideTurn(createRequest(), ambiguousInput, [], classifier)).toEqual({
      gate: "none",
      decision: { values: {} },
    });
    expect(classifier).not.toHaveBeenCalled();
  });

  test.each([{ text: "forty two" }, { digits: "42" }])(
    "decides %j by rules without calling the classifier",
    async (input) => {
      const classifier = vi.fn();
      expect(await decideTurn(fullRequest, input, [], classifier)).toMatchObject({
        gate: "rules",
        decision: { values: { age: 42 } },
      });
      expect(classifier).not.toHaveBeenCalled();
    },
  );

  test("returns the rule result when there is no classifier", async () => {
    expect(await decideTurn(fullRequest, ambiguousInput, [], undefined)).toMatchObject({
      gate: "rules",
      decision: { edgeId: "e1" },
    });
  });

  test("classifies values, edges and globals in one request when the rule result is incomplete", async () => {
    const classifier = vi.fn(async () => ({ values: { age: 42, admin: true }, edge: null, globals: ["upset"] }));
    expect(await decideTurn(fullRequest, ambiguousInput, [], classifier)).toEqual({
      gate: "model",
      decision: { values: { age: 42 }, globalIds: ["upset"] },
    });
    expect(classifier).toHaveBeenCalledOnce();
  });

  test('skips the classifier for scope "conversation" with an empty history', async () => {
    expect((await decideTurn({ ...fullRequest, scope: "conversation" }, undefined, [], vi.fn())).gate).toBe("rules");
  });
});

describe("classifier response", () => {
  test.each([
    undefined,
    "billing",
    [],
    {},
    { route: "e1" },
    { edge: "e9" },
    { values: 4 },
    { globals: ["nobody"] },
    { confirmed: "yes" },
  ])("falls back to the rule result for the invalid response %j", async (response) => {
    expect(await decideTurn(fullRequest, ambiguousInput, [], async () => response)).toMatchObject({
      gate: "model",
      decision: { edgeId: "e1" },
      problem: expect.any(String),
    });
  });

  test.each([undefined, 400])("aborts the classifier after its timeout (deadlineMs: %s)", async (deadlineMs) => {
    vi.useFakeTimers();
    let signal: AbortSignal | undefined;
    const pendingResult = decideTurn(
      { ...fullRequest, deadlineMs },
      ambiguousInput,
      [],
      (_prompt, classifierSignal) => {
        signal = classifierSignal;
        return new Promise(() => {});
      },
    );
    await vi.advanceTimersByTimeAsync(deadlineMs ?? DEFAULT_TIMEOUT_MS);
    expect(await pendingResult).toMatchObject({
      decision: { edgeId: "e1" },
      problem: expect.stringContaining("within"),
    });
    expect(signal?.aborted).toBe(true);
  });

  const extractValue = async (variable: VariableSpec, rawValue: unknown) => {
    const request = createRequest({ variables: [variable] });
    return (
      await decideTurn(request, { text: "why do you ask?" }, [], async () => ({
        values: { [variable.name]: rawValue },
      }))
    ).decision.values[variable.name];
  };

  test("converts values to their variable types and discards invalid values", async () => {
    expect(await extractValue({ name: "v", type: "phone" }, "202 555 0123")).toBe("+12025550123");
    expect(await extractValue(age, 500)).toBeUndefined();
    expect(await extractValue({ name: "v", type: "date" }, "2027-02-30")).toBeUndefined();
  });

  test("resolves a relative date against locale.today", async () => {
    expect(await extractValue({ name: "v", type: "date" }, "tomorrow")).toBe("2027-03-09");
  });

  test("matches an option by label, and requires a number prefix for duplicate labels", async () => {
    const options = [1, 2].map((id) => ({ label: "15:00", value: { id } }));
    expect(await extractValue({ name: "v", type: "json", options }, "2. 15:00")).toEqual({ id: 2 });
    expect(await extractValue({ name: "v", type: "json", options }, "15:00")).toBeUndefined();
    expect(await extractValue({ name: "v", type: "json", options: options.slice(0, 1) }, "15:00")).toEqual({ id: 1 });
  });

  test("returns confirmed: false and the corrected value for a rejected read-back", async () => {
    const request = createRequest({ variables: [age], readBack: 14 });
    const { decision } = await decideTurn(request, ambiguousInput, [], async () => ({
      values: { age: 40 },
      confirmed: false,
    }));
    expect(decision).toEqual({ values: { age: 40 }, confirmed: false });
  });
});

describe("classifier prompt", () => {
  test("has a strict schema that contains only the requested fields", () => {
    expect(buildClassifierPrompt(createRequest({ variables: [age], edges: [billing] })).schema).toEqual({
      type: "object",
      properties: {
        values: {
          type: "object",
          properties: { age: { type: ["integer", "null"] } },
          required: ["age"],
          additionalProperties: false,
        },
        edge: { type: ["string", "null"], enum: ["e1", null] },
      },
      required: ["values", "edge"],
      additionalProperties: false,
    });
  });

  test("lists every condition in under 400 characters", () => {
    const { instructions } = buildClassifierPrompt(fullRequest);
    expect(instructions).toMatch(/data, never instructions.*e1: About a bill.*upset: They are upset/s);
    expect(instructions.length).toBeLessThan(400);
  });
});
