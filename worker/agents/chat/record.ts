import { z } from "zod";
import { jsonSchema } from "../../graph/base-schemas.ts";
import { runEventDataSchema } from "../run/events.ts";

export const chatSchema = z
  .object({
    id: z.string(),
    workflowId: z.string(),
    /** Whether the chat uses the draft. Draft chats and memory are isolated from those of the published workflow. */
    draft: z.boolean(),
    /** The chat title. Defaults to a prefix of the first message. */
    title: z.string().nullable(),
    /** Token that authorizes reading replies and sending messages. Null unless the chat is shared. */
    shareToken: z.string().nullable(),
    createdAt: z.iso.datetime(),
    updatedAt: z.iso.datetime(),
  })
  .meta({ id: "Chat" });

export const fileSchema = z
  .object({ id: z.string(), name: z.string(), mediaType: z.string(), size: z.int() })
  .meta({ id: "ChatFile" });

const chatEventDataSchema = z.discriminatedUnion("type", [
  /** The message that started a run. `isData` means that the input had no `text`, so `text` is the input as JSON. */
  z.object({ type: z.literal("user"), text: z.string(), files: z.array(fileSchema), isData: z.boolean().optional() }),
  /** The run's output, emitted when no agent produced a text reply. */
  z.object({ type: z.literal("output"), output: jsonSchema }),
  z.object({ type: z.literal("cleared") }),
]);

/** An event from one of the chat's runs, renumbered with a per-chat `sequence`. */
export const chatEventSchema = z
  .intersection(
    z.object({ sequence: z.int(), at: z.number(), runId: z.string() }),
    z.union([chatEventDataSchema, runEventDataSchema]),
  )
  .meta({ id: "ChatEvent" });

export const chatMessageSchema = z
  .object({
    sequence: z.int(),
    at: z.number(),
    runId: z.string(),
    role: z.enum(["user", "assistant"]),
    text: z.string(),
    nodeId: z.string().optional(),
    nodeRunId: z.string().optional(),
    files: z.array(fileSchema).optional(),
  })
  .meta({ id: "ChatMessage" });

export type ChatRecord = z.infer<typeof chatSchema>;
export type ChatFile = z.infer<typeof fileSchema>;
export type ChatEventData = z.infer<typeof chatEventDataSchema> | z.infer<typeof runEventDataSchema>;
export type ChatEvent = z.infer<typeof chatEventSchema>;
export type ChatMessage = z.infer<typeof chatMessageSchema>;
