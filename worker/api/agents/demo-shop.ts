import { createRoute, z } from "@hono/zod-openapi";
import { createRouter, defineJsonResponse, errorResponses, idParams } from "../router.ts";

const DEMO_NOTICE = "This is a demo endpoint. Its orders are made up, and it changes and keeps nothing.";

/** Options shared by the demo routes. They are unauthenticated because they access no stored data. */
const demoRoute = { tags: ["Demo"], description: DEMO_NOTICE, security: [] };

const orderSchema = z.object({
  demo: z.string(),
  id: z.string(),
  item: z.string(),
  total: z.string(),
  status: z.string(),
});
const receiptSchema = z.object({ demo: z.string(), accepted: z.boolean() });

/** The default backend for the tools in the agent templates. */
export const demoShopRoutes = createRouter()
  .openapi(
    createRoute({
      ...demoRoute,
      method: "get",
      path: "/demo/orders/{id}",
      summary: "Get a demo order. It is late if its number is even",
      request: { params: idParams },
      responses: { 200: defineJsonResponse(orderSchema, "The order"), ...errorResponses },
    }),
    (c) => {
      const { id } = c.req.valid("param");
      const status = /[02468]$/.test(id) ? "nine days late" : "delivered";
      return c.json({ demo: DEMO_NOTICE, id, item: "Desk lamp", total: "$48.00", status }, 200);
    },
  )
  .openapi(
    createRoute({
      ...demoRoute,
      method: "post",
      path: "/demo/orders/{id}/refund",
      summary: "Accept the refund of a demo order",
      request: { params: idParams },
      responses: { 200: defineJsonResponse(receiptSchema, "Accepted"), ...errorResponses },
    }),
    (c) => c.json({ demo: DEMO_NOTICE, accepted: true }, 200),
  )
  .openapi(
    createRoute({
      ...demoRoute,
      method: "post",
      path: "/demo/summaries",
      summary: "Accept a call's summary, and discard it",
      responses: { 200: defineJsonResponse(receiptSchema, "Accepted"), ...errorResponses },
    }),
    (c) => c.json({ demo: DEMO_NOTICE, accepted: true }, 200),
  );
