import { z } from "zod";
import { jsonObjectSchema } from "../../graph/base-schemas.ts";

/** The result of one turn. Index 0 is the opening. */
const turnResultSchema = z.object({
  node: z.string(),
  path: z.array(z.string()),
  /**
   * The id of the incoming edge for each node in the path. Null for the start node, a global or a return without an
   * edge.
   */
  edges: z.array(z.string().nullable()),
  /** The emitted lines. For a generated line, `text` is the recorded text, if any. */
  lines: z.array(z.object({ nodeId: z.string(), text: z.string(), generated: z.boolean().optional() })),
  variables: jsonObjectSchema,
  outcome: z.string().nullable(),
  notices: z.array(z.string()),
});

const differenceSchema = z
  .object({
    /** The turn index, where 0 is the opening. */
    turn: z.int(),
    kind: z.enum(["path", "variable", "outcome", "line", "input", "unsettled"]),
    message: z.string(),
    nodeId: z.string().optional(),
    /** The edge that was taken instead of the expected one. */
    edgeId: z.string().optional(),
    expectedEdgeId: z.string().optional(),
  })
  .meta({ id: "Difference" });

export const resultSchema = z
  .object({
    name: z.string(),
    /** `unsettled`: no difference was found before the run required a live model or an unmocked request. */
    status: z.enum(["passed", "failed", "unsettled"]),
    /** The differences in turn order, up to and including the first whose `kind` is not `line`. */
    differences: z.array(differenceSchema),
    turns: z.array(turnResultSchema),
  })
  .meta({ id: "ScenarioResult" });

const coverageSchema = z.object({ covered: z.array(z.string()), missed: z.array(z.string()) });

export const reportSchema = z
  .object({
    passed: z.int(),
    failed: z.int(),
    unsettled: z.int(),
    results: z.array(resultSchema.partial({ turns: true }).extend({ id: z.string().optional() })),
    coverage: z.object({ nodes: coverageSchema, edges: coverageSchema }),
  })
  .meta({ id: "ScenarioReport" });

export const replayResultSchema = z
  .object({
    callId: z.string(),
    startedAt: z.iso.datetime(),
    version: z.int().nullable(),
    /** `reworded`: same path, different fixed lines. `unsettled` and `skipped` are inconclusive. */
    verdict: z.enum(["same", "reworded", "different", "unsettled", "skipped"]),
    difference: differenceSchema.optional(),
    /** The caller's input in the turn that differs. */
    words: z.string().optional(),
    /** The reason for a `skipped` verdict. */
    reason: z.string().optional(),
  })
  .meta({ id: "ReplayedCall" });

export type ReplayResult = z.infer<typeof replayResultSchema>;
export type TurnResult = z.infer<typeof turnResultSchema>;
export type Difference = z.infer<typeof differenceSchema>;
export type ScenarioResult = z.infer<typeof resultSchema>;
export type ScenarioReport = z.infer<typeof reportSchema>;

/** Stops a scenario run that has no applicable recorded decision or mock. */
export class InconclusiveError extends Error {}

export function formatTurnName(turn: number): string {
  return turn === 0 ? "Opening" : `Turn ${turn}`;
}
