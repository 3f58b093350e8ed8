import { createRoute, z } from "@hono/zod-openapi";
import { createRouter, defineJsonBody, defineJsonResponse, errorResponses } from "../router.ts";
import { exportPageSchema, restoreResultSchema } from "../schemas/backup.ts";

const tags = ["Export and restore"];

/** Maximum body size of a restore page. A page is about 4 MB, unless it contains a larger file. */
const MAX_PAGE_BYTES = 32 * 1024 * 1024;

export const backupRoutes = createRouter()
  .openapi(
    createRoute({
      method: "get",
      path: "/backup",
      tags,
      summary: "Export everything, a page at a time. Follow the cursor until it is null",
      request: { query: z.object({ cursor: z.string().optional() }) },
      responses: { 200: defineJsonResponse(exportPageSchema, "A page"), ...errorResponses },
    }),
    async (c) => {
      const { exportPage } = await import("./pages.ts");
      return c.json(await exportPage(c.env, c.req.valid("query").cursor), 200, { "cache-control": "no-store" });
    },
  )
  .openapi(
    createRoute({
      method: "post",
      path: "/backup",
      tags,
      summary: "Restore a page of an export. Send them in order. It adds what is missing, and changes nothing",
      "x-max-bytes": MAX_PAGE_BYTES,
      request: { body: defineJsonBody(exportPageSchema) },
      responses: { 200: defineJsonResponse(restoreResultSchema, "The number of items added"), ...errorResponses },
    }),
    async (c) => {
      const { restorePage } = await import("./pages.ts");
      return c.json(await restorePage(c.env, c.req.valid("json")), 200);
    },
  );
