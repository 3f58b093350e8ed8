import { z } from "zod";
import { jsonObjectSchema, jsonSchema } from "../graph/base-schemas.ts";
import { COMPLETENESS_LEVELS, ENDPOINTING_REASONS } from "./endpointing-reasons.ts";
import { traceSchemas } from "./engine/trace.ts";

export const channelSchema = z.enum(["text", "web", "phone"]);
const decisionSourceSchema = z.enum(["none", "rules", "model"]);

export const decisionSchema = z.object({
  values: jsonObjectSchema,
  edgeId: z.string().optional(),
  globalIds: z.array(z.string()).optional(),
  confirmed: z.boolean().optional(),
});

/** Milliseconds from the end of caller speech, or from receipt of a typed turn, to the end of each stage. */
const timingFields = {
  pauseMs: z.number(),
  wordsMs: z.number(),
  decisionMs: z.number(),
  replyMs: z.number(),
  /** The result of preemptive generation: hit (`right`), miss (`wrong`) or not attempted (`none`). */
  guess: z.enum(["right", "wrong", "none"]),
};

/** The endpointing decision for a spoken turn. */
const endpointingSchema = z.object({
  completeness: z.enum(COMPLETENESS_LEVELS),
  reason: z.enum(ENDPOINTING_REASONS),
  /** The required silence duration after the last word, in milliseconds. */
  delayMs: z.number(),
  /** The number of replies to this turn that were rolled back because the caller resumed speaking. */
  rollbackCount: z.int().optional(),
});

const falseInterruptionReasonSchema = z.enum(["noise", "hesitation", "backchannel", "echo", "premature-answer"]);

const callEventDataSchema = z.discriminatedUnion("type", [
  ...traceSchemas,
  z.object({
    type: z.literal("caller"),
    text: z.string(),
    keypad: z.boolean().optional(),
    early: z.boolean().optional(),
    masked: z.boolean().optional(),
    endpointing: endpointingSchema.optional(),
  }),
  /** Input audio during playback that was not a turn. `paused` is whether playback stopped for it. */
  z.object({ type: z.literal("false-interruption"), reason: falseInterruptionReasonSchema, paused: z.boolean() }),
  z.object({
    type: z.literal("agent"),
    nodeId: z.string(),
    text: z.string(),
    /** True if an LLM generated the text. */
    generated: z.boolean().optional(),
    interrupted: z.boolean().optional(),
    masked: z.boolean().optional(),
  }),
  z.object({
    type: z.literal("decided"),
    nodeId: z.string(),
    scope: z.enum(["turn", "conversation"]),
    director: decisionSourceSchema,
    decision: decisionSchema,
  }),
  z.object({
    type: z.literal("tool"),
    nodeId: z.string(),
    name: z.string(),
    /** The declared tool name. Undefined when the model's tool call could not be executed. */
    tool: z.string().optional(),
    args: jsonObjectSchema,
    ok: z.boolean(),
    status: z.number().optional(),
    /** The response, or the message of a failure. */
    result: jsonSchema,
    /** True if the response was too long or too sensitive to store. `result` then contains a placeholder. */
    omitted: z.boolean().optional(),
    reason: z.string().optional(),
    durationMs: z.number(),
  }),
  z.object({
    type: z.literal("transfer"),
    nodeId: z.string(),
    to: z.string(),
    ok: z.boolean(),
    reason: z.string().optional(),
  }),
  /** The transfer recipient's response to a warm transfer's briefing. */
  z.object({ type: z.literal("briefed"), verdict: z.enum(["accepted", "declined", "voicemail"]) }),
  /** Indicates that audio recording is enabled for the call. */
  z.object({ type: z.literal("recording") }),
  z.object({ type: z.literal("timing"), ...timingFields }),
  z.object({
    type: z.literal("usage"),
    model: z.string(),
    textIn: z.number(),
    audioIn: z.number(),
    cachedIn: z.number(),
    textOut: z.number(),
    audioOut: z.number(),
    /** Duration of the transcribed audio. */
    seconds: z.number().optional(),
    /** Length of the synthesized text. */
    characters: z.number().optional(),
  }),
  z.object({ type: z.literal("ended"), outcome: z.string() }),
]);

const callEventSchema = z
  .intersection(z.object({ sequence: z.int(), turn: z.int(), atMs: z.number() }), callEventDataSchema)
  .meta({ id: "CallEvent" });

export const turnSchema = z
  .object({
    callId: z.string(),
    node: z.string(),
    path: z.array(z.string()),
    said: z.array(z.string()),
    variables: jsonObjectSchema,
    director: decisionSourceSchema,
    ended: z.boolean(),
    outcome: z.string().nullable(),
    /** This turn's errors and missing-configuration notices, for the workflow's author. */
    notices: z.array(z.string()),
    /** The destination number to display, if this turn executed a transfer. */
    transfer: z.string().optional(),
  })
  .meta({ id: "Turn" });

export const callRecordSchema = z
  .object({
    format: z.literal(1),
    id: z.string(),
    workflowId: z.string(),
    /** The source of the executed document: a published version, the draft, or the Behavior prompt. */
    ran: z.enum(["version", "draft", "behavior"]),
    version: z.int().nullable(),
    channel: channelSchema,
    from: z.string().nullable(),
    to: z.string().nullable(),
    status: z.enum(["live", "ended"]),
    outcome: z.string().nullable(),
    startedAt: z.iso.datetime(),
    /** The timestamp that overrides the call's clock, if any. */
    now: z.iso.datetime().optional(),
    durationMs: z.number(),
    node: z.string().nullable(),
    variables: jsonObjectSchema,
    transcript: z.array(z.object({ role: z.enum(["agent", "caller"]), text: z.string() })),
    path: z.array(z.string()),
    timings: z.array(z.object({ turn: z.int(), ...timingFields })),
    /** Whether the call can be replayed. False if any turn was redacted. */
    replayable: z.boolean(),
    recorded: z.boolean().optional(),
    events: z.array(callEventSchema),
  })
  .meta({ id: "CallRecord" });

export type ChannelName = z.infer<typeof channelSchema>;
export type Timing = Omit<CallRecord["timings"][number], "turn">;
export type CallEventData = z.infer<typeof callEventDataSchema>;
export type TurnEndpointing = z.infer<typeof endpointingSchema>;
export type FalseInterruptionReason = z.infer<typeof falseInterruptionReasonSchema>;
export type CallEvent = z.infer<typeof callEventSchema>;
export type TurnResponse = z.infer<typeof turnSchema>;
export type CallRecord = z.infer<typeof callRecordSchema>;
