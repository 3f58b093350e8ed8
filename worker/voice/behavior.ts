import { z } from "zod";
import type { VoiceDocument } from "./document.ts";

export const behaviorSchema = z
  .strictObject({ prompt: z.string().optional(), firstMessage: z.string().optional() })
  .meta({ id: "Behavior" });

export type Behavior = z.infer<typeof behaviorSchema>;

/** Builds the single-node workflow that runs the Behavior prompt while a workflow is disabled. */
export function buildBehaviorDocument({ prompt, firstMessage }: Behavior): VoiceDocument {
  return {
    format: 1,
    kind: "voice",
    start: "behavior",
    nodes: [{ id: "behavior", type: "conversation", prompt: prompt || "Help the caller. Be brief.", firstMessage }],
  };
}
