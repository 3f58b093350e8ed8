import { createRoute, z } from "@hono/zod-openapi";
import { LIMITS } from "../graph/limits.ts";
import { readSegment } from "../graph/path.ts";
import { SourceError } from "../graph/source-error.ts";
import { renderText } from "../graph/template/render.ts";
import { toText } from "../graph/value.ts";
import { decideByRules } from "../voice/director/nlu/decide.ts";
import type { DecisionRequest, VariableSpec } from "../voice/director/types.ts";
import { getLocalTime } from "../voice/values/clock.ts";
import { type Variable, variableSchema } from "../voice/variable.ts";
import { ApiError } from "./errors.ts";
import { createRouter, defineJsonBody, defineJsonResponse, errorResponses } from "./router.ts";

const turnTextSchema = z.string().max(LIMITS.turnCharacters);

const requestSchema = z.strictObject({
  variable: z.strictObject({ ...variableSchema.shape, name: variableSchema.shape.name.default("value") }),
  text: turnTextSchema,
  question: turnTextSchema.optional(),
  today: z.iso.date().optional(),
  region: z.string().length(2).optional(),
  language: z.string().max(50).optional(),
});

const extractionSchema = z.object({ value: z.unknown(), complete: z.boolean() }).meta({ id: "Reading" });

export const readRoutes = createRouter().openapi(
  createRoute({
    tags: ["Tools"],
    method: "post",
    path: "/read",
    summary: "Extract a value from one turn with the rule-based parser only",
    request: { body: defineJsonBody(requestSchema) },
    responses: {
      200: defineJsonResponse(extractionSchema, "The value, or null where the rules abstain"),
      ...errorResponses,
    },
  }),
  (c) => {
    const { variable, text, question, today, region = "US", language } = c.req.valid("json");
    const decisionRequest: DecisionRequest = {
      scope: "turn",
      nodeId: "read",
      locale: { today: today ?? getLocalTime(Date.now(), "UTC").date, timezone: "UTC", region, language },
      variables: [{ ...variable, options: renderOptions(variable) }],
      edges: [],
      globals: [],
    };
    const history = question ? [{ role: "agent" as const, text: question }] : [];
    const { decision, complete } = decideByRules(decisionRequest, { text }, history, { hasModel: false });
    const extraction: z.infer<typeof extractionSchema> = {
      value: readSegment(decision.values, variable.name) ?? null,
      complete,
    };
    return c.json(extraction, 200);
  },
);

function renderOptions({ options, label }: Variable): VariableSpec["options"] {
  if (!options?.length) return undefined;
  if (typeof options === "string") {
    throw new ApiError(
      400,
      "malformed",
      "variable.options must be a list: a template has no variables outside a call.",
    );
  }
  try {
    return options.map((value) => ({ value, label: label ? renderText(label, { option: value }) : toText(value) }));
  } catch (error) {
    if (error instanceof SourceError) throw new ApiError(400, "malformed", `variable.label: ${error.message}`);
    throw error;
  }
}
