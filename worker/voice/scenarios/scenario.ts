import { z } from "zod";
import { jsonObjectSchema, jsonSchema } from "../../graph/base-schemas.ts";
import { formatSchema } from "../../graph/format.ts";
import { LIMITS } from "../../graph/limits.ts";
import { channelSchema, decisionSchema } from "../record.ts";

export const SCENARIO_LIMITS = { turns: 1_000, bytes: 512 * 1024, count: 2_000, totalBytes: 8 * 1024 * 1024, live: 10 };

const optionalString = z.string().optional();
const optionalStrings = z.array(z.string()).optional();
const timestampSchema = z.iso
  .datetime({ offset: true, error: "Expected an ISO 8601 timestamp such as 2027-03-08T15:00:00Z" })
  .optional();

/** The expected result of a turn. Omitted fields are not checked. */
const expectationSchema = z
  .strictObject({
    /** The current node after the turn. */
    node: optionalString,
    path: optionalStrings,
    /** The expected variable values. Null asserts that a variable is unset. */
    variables: jsonObjectSchema.optional(),
    /** The exact expected text of every fixed line. */
    said: optionalStrings,
    says: optionalStrings,
    neverSays: optionalStrings,
    /** The expected outcome. Null asserts that the call has not ended. */
    outcome: z.string().nullable().optional(),
  })
  .meta({ id: "Expectation" });

/** A Director decision. `question` is the request hash of a recorded decision, which applies only to that request. */
const recordedDecisionSchema = z.strictObject({
  node: optionalString,
  ...decisionSchema.partial().shape,
  question: optionalString,
  /** True for an internal node's conversation-scoped decision. */
  internal: z.boolean().optional(),
});

/**
 * An LLM's output for a generated line. `offered` lists the tools of a recorded reply, which applies only to that tool
 * set.
 */
const replySchema = z.strictObject({
  node: z.string(),
  text: optionalString,
  calls: z
    .array(z.strictObject({ tool: z.string(), operation: optionalString, args: jsonObjectSchema.optional() }))
    .optional(),
  offered: optionalStrings,
});

const mockSchema = z
  .strictObject({
    response: jsonSchema.optional(),
    status: z.int().min(100).max(599).optional(),
    /** The failure reason, such as `timeout`. */
    error: optionalString,
    /** Arguments that the request must have. */
    args: jsonObjectSchema.optional(),
    /** The request hash of a recorded response, which applies only to that request. */
    request: optionalString,
  })
  .meta({ id: "Mock" });

const stepFields = {
  answers: z.array(recordedDecisionSchema).optional(),
  replies: z.array(replySchema).optional(),
  expect: expectationSchema.optional(),
};

const turnSchema = z
  .strictObject({
    text: z.string().max(LIMITS.turnCharacters).optional(),
    digits: z
      .string()
      .regex(/^[0-9*#]+$/, "Expected DTMF digits: 0 to 9, * and #")
      .optional(),
    event: z.enum(["silence", "repeat", "failed"]).optional(),
    early: z.boolean().optional(),
    now: timestampSchema,
    ...stepFields,
  })
  .refine(
    ({ text: optionalString, digits, event }) =>
      [optionalString, digits, event].filter((value) => value !== undefined).length === 1,
    "A turn requires exactly one of text, digits and event",
  );

/** An array is consumed in order. A single item is reused for every request. */
const createOneOrManySchema = <Item extends z.ZodType>(item: Item): z.ZodType<z.infer<Item> | z.infer<Item>[]> =>
  z.union([item, z.array(item)]);

export const scenarioSchema = z
  .strictObject({
    format: formatSchema,
    name: z.string().trim().min(1, "A scenario requires a name").max(200),
    description: optionalString,
    variables: jsonObjectSchema.optional(),
    now: timestampSchema,
    call: z
      .strictObject({ id: optionalString, channel: channelSchema.optional(), from: optionalString, to: optionalString })
      .optional(),
    /** False for a deployment with no model, where the rule-based decision is final. */
    model: z.boolean().optional(),
    /** Mocks keyed by tool name, or by node id for a node that defines its own request. */
    tools: z.record(z.string(), createOneOrManySchema(mockSchema)).optional(),
    /** Transfer results keyed by node id: `answered`, `abandoned`, or a failure reason. */
    transfers: z.record(z.string(), createOneOrManySchema(z.string())).optional(),
    opening: z.strictObject(stepFields).optional(),
    turns: z
      .array(turnSchema)
      .max(SCENARIO_LIMITS.turns, `The scenario exceeds the maximum of ${SCENARIO_LIMITS.turns} turns`),
    expect: expectationSchema.optional(),
  })
  .meta({ id: "Scenario" });

export type Scenario = z.infer<typeof scenarioSchema>;
export type ScenarioTurn = z.infer<typeof turnSchema>;
export type ScenarioStep = NonNullable<Scenario["opening"]>;
export type Expectation = z.infer<typeof expectationSchema>;
export type RecordedDecision = z.infer<typeof recordedDecisionSchema>;
export type RecordedReply = z.infer<typeof replySchema>;
export type Mock = z.infer<typeof mockSchema>;

/** The scenario fields that are fixed before the first turn. */
export type ScenarioConfig = Pick<Scenario, "variables" | "now" | "call" | "model" | "tools" | "transfers">;
