import { createRoute } from "@hono/zod-openapi";
import { LIMITS } from "../graph/limits.ts";
import { ImportError } from "../voice/import/import-error.ts";
import { ApiError } from "./errors.ts";
import { createRouter, defineJsonResponse, errorResponses } from "./router.ts";
import { importResultSchema } from "./schemas/import.ts";

export const importRoutes = createRouter().openapi(
  createRoute({
    method: "post",
    path: "/import",
    tags: ["Documents"],
    summary: "Convert an exported flow to a draft. Nothing is stored",
    "x-max-bytes": LIMITS.uploadBytes,
    request: { body: { content: { "application/octet-stream": { schema: { type: "string", format: "binary" } } } } },
    responses: { 200: defineJsonResponse(importResultSchema, "The draft and its warnings"), ...errorResponses },
  }),
  async (c) => {
    const { importFile } = await import("./import-file.ts");
    try {
      return c.json(importFile(await c.req.arrayBuffer()), 200);
    } catch (error) {
      if (!(error instanceof ImportError)) throw error;
      throw error.isTooLarge
        ? new ApiError(413, "too-large", error.message)
        : new ApiError(400, "not-a-flow", error.message);
    }
  },
);
