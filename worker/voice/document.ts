import { z } from "zod";
import {
  createEdgeListSchema,
  createNodeListSchema,
  edgeFields,
  idSchema,
  jsonObjectSchema,
  jsonSchema,
  nodeFields,
  positionSchema,
} from "../graph/base-schemas.ts";
import { formatSchema } from "../graph/format.ts";
import { LIMITS } from "../graph/limits.ts";
import { requestSchema, responseMapSchema, toolSchema } from "../graph/tool.ts";
import { variableSchema } from "./variable.ts";

const optionalString = z.string().optional();
const optionalBoolean = z.boolean().optional();
const optionalStrings = z.array(z.string()).optional();
const dtmfSchema = z
  .string()
  .regex(/^[0-9*#]*$/, "Use the keys 0 to 9, * and #")
  .optional();

const globalFields = { digits: dtmfSchema, cooldown: z.int().min(0).optional(), urgent: optionalBoolean };

const globalSchema = z.discriminatedUnion("type", [
  z.strictObject({ ...globalFields, type: z.literal("keywords"), keywords: optionalStrings }),
  z.strictObject({ ...globalFields, type: z.literal("equation"), condition: optionalString }),
  z.strictObject({ ...globalFields, type: z.literal("prompt"), condition: optionalString, examples: optionalStrings }),
]);

const commonNodeFields = { ...nodeFields, global: globalSchema.optional() };
const internalNodeFields = { ...commonNodeFields, extract: optionalStrings };
const inputNodeFields = {
  ...commonNodeFields,
  prompt: optionalString,
  firstMessage: optionalString,
  reprompt: optionalString,
  interruptible: optionalBoolean,
  bargeIn: optionalBoolean,
};

const nodeSchema = z
  .discriminatedUnion("type", [
    z.strictObject({
      ...inputNodeFields,
      type: z.literal("conversation"),
      extract: optionalStrings,
      require: optionalStrings,
      tools: optionalStrings,
      wait: optionalBoolean,
    }),
    z.strictObject({
      ...inputNodeFields,
      type: z.literal("collector"),
      variable: optionalString,
      confirm: optionalBoolean,
      maxAttempts: z.int().min(1).optional(),
    }),
    z.strictObject({ ...internalNodeFields, type: z.literal("condition") }),
    z.strictObject({
      ...internalNodeFields,
      type: z.literal("set"),
      assign: z.array(z.strictObject({ variable: z.string(), value: jsonSchema })).optional(),
    }),
    z.strictObject({
      ...internalNodeFields,
      type: z.literal("request"),
      request: requestSchema.optional(),
      tool: optionalString,
      operation: optionalString,
      args: jsonObjectSchema.optional(),
      wait: optionalBoolean,
      map: responseMapSchema.optional(),
      filler: optionalString,
      /** The name of an unsupported imported feature. If set, the node always fails. */
      placeholder: optionalString,
    }),
    z.strictObject({
      ...internalNodeFields,
      type: z.literal("transfer"),
      to: optionalString,
      message: optionalString,
      prompt: optionalString,
      mode: z.enum(["cold", "warm"]).optional(),
      briefing: optionalString,
    }),
    z.strictObject({
      ...internalNodeFields,
      type: z.literal("end"),
      message: optionalString,
      prompt: optionalString,
      outcome: optionalString,
    }),
  ])
  .meta({ id: "VoiceNode" });

const edgeSchema = z
  .strictObject({
    ...edgeFields,
    type: z.enum(["equation", "prompt", "else", "error"]),
    condition: optionalString,
    examples: optionalStrings,
    digits: dtmfSchema,
  })
  .meta({ id: "VoiceEdge" });

const settingsSchema = z.strictObject({
  globalPrompt: optionalString,
  director: z
    .strictObject({
      model: optionalString,
      temperature: z.number().min(0).max(2).optional(),
      timeoutMs: z.int().min(100).max(15_000).optional(),
    })
    .optional(),
  timezone: optionalString,
  region: optionalString,
  language: optionalString,
  afterCall: optionalString,
  errorMessage: optionalString,
  recording: optionalBoolean,
  silence: z
    .strictObject({
      seconds: z.number().positive().optional(),
      reminders: z.int().min(0).optional(),
      message: optionalString,
    })
    .optional(),
  maxMinutes: z
    .number()
    .positive()
    .max(LIMITS.callMinutes, `A call lasts at most ${LIMITS.callMinutes} minutes`)
    .optional(),
});

/**
 * The voice workflow document schema. Rejects unknown fields, so a misspelled field is never silently dropped. Does not
 * populate defaults.
 */
export const voiceDocumentSchema = z
  .strictObject({
    format: formatSchema,
    kind: z.literal("voice"),
    settings: settingsSchema.optional(),
    variables: z.array(variableSchema).optional(),
    tools: z.array(toolSchema).optional(),
    start: optionalString,
    nodes: createNodeListSchema(nodeSchema),
    edges: createEdgeListSchema(edgeSchema).optional(),
    notes: z.array(z.strictObject({ id: idSchema, text: z.string(), position: positionSchema.optional() })).optional(),
  })
  .meta({ id: "VoiceDocument" });

export type VoiceDocument = z.infer<typeof voiceDocumentSchema>;
export type VoiceSettings = z.infer<typeof settingsSchema>;
export type VoiceNode = z.infer<typeof nodeSchema>;
export type VoiceEdge = z.infer<typeof edgeSchema>;
export type Global = z.infer<typeof globalSchema>;
export type NodeOf<Type extends VoiceNode["type"]> = Extract<VoiceNode, { type: Type }>;

export const DEFAULT_SETTINGS = {
  timezone: "UTC",
  region: "US",
  errorMessage: "Sorry, something went wrong on our side. Please call again later.",
  silence: { seconds: 8, reminders: 2, message: "Are you still there?" },
  maxMinutes: 30,
} as const;
