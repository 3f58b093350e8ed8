import { z } from "zod";
import { idSchema, jsonSchema } from "../graph/base-schemas.ts";

export const VARIABLE_TYPES = [
  "string",
  "name",
  "address",
  "integer",
  "number",
  "boolean",
  "date",
  "time",
  "email",
  "phone",
  "digits",
  "json",
] as const;

const boundSchema = z.union([z.number(), z.string()]);

export const variableSchema = z
  .strictObject({
    name: idSchema,
    type: z.enum(VARIABLE_TYPES),
    description: z.string().optional(),
    /** The allowed options: an array, or a template that evaluates to an array. */
    options: z.union([z.array(jsonSchema), z.string()]).optional(),
    /** The template for an option's label, with `option` in scope. */
    label: z.string().optional(),
    min: boundSchema.optional(),
    max: boundSchema.optional(),
    default: jsonSchema.optional(),
    input: z.boolean().optional(),
    public: z.boolean().optional(),
    sensitive: z.boolean().optional(),
  })
  .meta({ id: "Variable" });

export type Variable = z.infer<typeof variableSchema>;
export type VariableType = Variable["type"];

/** The variable types that a collector reads back by default. The node's `confirm` field overrides this. */
export const CONFIRMED_BY_DEFAULT = new Set<VariableType | undefined>(["email", "phone", "digits", "name", "address"]);
