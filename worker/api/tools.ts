import { createRoute, z } from "@hono/zod-openapi";
import { jsonObjectSchema } from "../graph/base-schemas.ts";
import { toolSchema } from "../graph/tool.ts";
import { discoverTools, invokeTool } from "../outbound/tools.ts";
import { assertMaxDepth } from "../services/documents.ts";
import { ApiError } from "./errors.ts";
import { createRouter, defineJsonBody, defineJsonResponse, errorResponses } from "./router.ts";

const resultSchema = z
  .object({
    ok: z.boolean(),
    status: z.number().optional(),
    value: z.unknown().optional(),
    reason: z.string().optional(),
    message: z.string().optional(),
  })
  .meta({ id: "ToolResult" });

const operationSchema = z.object({ name: z.string(), description: z.string(), parameters: z.unknown() });

const tags = ["Tools"];
const toolRequestSchema = z.strictObject({ tool: toolSchema, scope: jsonObjectSchema.optional() });

export const toolRoutes = createRouter()
  .openapi(
    createRoute({
      tags,
      method: "post",
      path: "/tools/test",
      summary: "Execute a tool once, without mocks",
      request: {
        body: defineJsonBody(
          toolRequestSchema.extend({ operation: z.string().optional(), args: jsonObjectSchema.optional() }),
        ),
      },
      responses: { 200: defineJsonResponse(resultSchema, "The tool's result or failure"), ...errorResponses },
    }),
    async (c) => {
      assertMaxDepth("A request", c.req.valid("json"));
      const { tool, operation, args = {}, scope = {} } = c.req.valid("json");
      const invocation = { tool, operation, args, scope, idempotencyKey: crypto.randomUUID() };
      const result: z.infer<typeof resultSchema> = await invokeTool(c.env, invocation);
      return c.json(result, 200);
    },
  )
  .openapi(
    createRoute({
      tags,
      method: "post",
      path: "/tools/discover",
      summary: "List an MCP server's tools",
      request: { body: defineJsonBody(toolRequestSchema) },
      responses: {
        200: defineJsonResponse(z.object({ items: z.array(operationSchema) }), "The server's tools"),
        ...errorResponses,
      },
    }),
    async (c) => {
      assertMaxDepth("A request", c.req.valid("json"));
      const { tool, scope = {} } = c.req.valid("json");
      if (tool.type !== "mcp")
        throw new ApiError(400, "malformed", `tool.type must be "mcp" for discovery; received "${tool.type}".`);
      const discovery = await discoverTools(c.env, tool, scope);
      if (!discovery.ok) throw new ApiError(422, discovery.reason, discovery.message);
      const items: z.infer<typeof operationSchema>[] = discovery.items;
      return c.json({ items }, 200);
    },
  );
