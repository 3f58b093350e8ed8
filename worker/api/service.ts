import { createRoute, type OpenAPIHono, z } from "@hono/zod-openapi";
import { version } from "../../package.json";
import { type ApiEnv, createRouter, defineJsonResponse, getPublicOrigin } from "./router.ts";

const serviceRoute = { method: "get" as const, tags: ["Service"], security: [] };

/** Creates the health and OpenAPI routes. They expose no stored data, so they are unauthenticated. */
export function createServiceRoutes(api: OpenAPIHono<ApiEnv>): OpenAPIHono<ApiEnv> {
  api.openAPIRegistry.registerComponent("securitySchemes", "bearer", { type: "http", scheme: "bearer" });
  let document: object | undefined;
  return createRouter()
    .openapi(
      createRoute({
        ...serviceRoute,
        path: "/health",
        summary: "Check that the Worker responds",
        responses: { 200: defineJsonResponse(z.object({ ok: z.boolean() }), "The Worker is running") },
      }),
      (c) => c.json({ ok: true }, 200),
    )
    .openapi(
      createRoute({
        ...serviceRoute,
        path: "/openapi.json",
        summary: "Get this document",
        responses: { 200: defineJsonResponse(z.looseObject({}), "OpenAPI 3.1") },
      }),
      (c) => {
        document ??= createRouter()
          .route("/api", api)
          .getOpenAPI31Document({
            openapi: "3.1.0",
            info: { title: "Callsheet", version },
            security: [{ bearer: [] }],
          });
        return c.json({ ...document, servers: [{ url: getPublicOrigin(c) }] }, 200);
      },
    );
}
