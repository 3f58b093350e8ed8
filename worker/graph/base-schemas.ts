import { z } from "zod";
import type { Json } from "./json.ts";
import { LIMITS } from "./limits.ts";

export const idSchema = z
  .string()
  .max(128)
  .regex(/^[A-Za-z_][A-Za-z0-9_]*$/, "Use letters, digits and _, and do not start with a digit")
  .refine((id) => id !== "__proto__", "__proto__ is reserved");

export const positionSchema = z.strictObject({ x: z.number(), y: z.number() });

/** Fields common to the nodes of voice and agent workflows. */
export const nodeFields = { id: idSchema, label: z.string().optional(), position: positionSchema.optional() };

/**
 * Fields common to all edges. `from` and `to` accept any string, so that the validator can report a missing node with
 * the edge's id.
 */
export const edgeFields = { id: idSchema.optional(), from: z.string(), to: z.string(), label: z.string().optional() };

export function createNodeListSchema<Node extends z.ZodType>(node: Node): z.ZodArray<Node> {
  return z.array(node).max(LIMITS.nodes, `nodes exceeds the maximum of ${LIMITS.nodes} nodes per document`);
}

export function createEdgeListSchema<Edge extends z.ZodType>(edge: Edge): z.ZodArray<Edge> {
  return z.array(edge).max(LIMITS.edges, `edges exceeds the maximum of ${LIMITS.edges} edges per document`);
}

/** Every input is a result of `JSON.parse`, so recursive validation is unnecessary. */
export const jsonSchema = z.unknown() as z.ZodType<Json>;
export const jsonObjectSchema = z.record(z.string(), jsonSchema);
