import { createRoute, z } from "@hono/zod-openapi";
import { findAlternativeSlots, isSlotAvailable } from "../voice/templates/demo-calendar.ts";
import { ApiError } from "./errors.ts";
import { createRouter, defineJsonBody, defineJsonResponse, errorResponses } from "./router.ts";

const DEMO_NOTICE = "This is a demo endpoint. Its calendar is made up, and it books and keeps nothing.";

const slotSchema = z.object({ date: z.iso.date(), time: z.iso.time({ precision: -1 }) });
const afterSchema = z.iso.datetime({ local: true, precision: -1 }).optional();

/** Options shared by the demo routes. They are unauthenticated because they access no stored data. */
const demoRoute = { tags: ["Demo"], description: DEMO_NOTICE, security: [] };

export const demoRoutes = createRouter()
  .openapi(
    createRoute({
      ...demoRoute,
      method: "get",
      path: "/demo/availability",
      summary: "Check a time in the demo calendar",
      request: { query: slotSchema.extend({ after: afterSchema }) },
      responses: {
        200: defineJsonResponse(
          z.object({ demo: z.string(), available: z.boolean(), alternatives: z.array(slotSchema) }),
          "Whether it is free and, if not, the nearest times that are",
        ),
        ...errorResponses,
      },
    }),
    (c) => {
      const { after, ...slot } = c.req.valid("query");
      const available = isSlotAvailable(slot, after);
      return c.json(
        { demo: DEMO_NOTICE, available, alternatives: available ? [] : findAlternativeSlots(slot, after) },
        200,
      );
    },
  )
  .openapi(
    createRoute({
      ...demoRoute,
      method: "post",
      path: "/demo/bookings",
      summary: "Get a reference for a free time in the demo calendar",
      request: { body: defineJsonBody(slotSchema) },
      responses: {
        201: defineJsonResponse(z.object({ demo: z.string(), reference: z.string() }), "The time is free"),
        ...errorResponses,
      },
    }),
    (c) => {
      const { date, time } = c.req.valid("json");
      if (!isSlotAvailable({ date, time })) throw new ApiError(409, "taken", `${time} on ${date} is not free.`);
      return c.json({ demo: DEMO_NOTICE, reference: `${date.slice(8)}${time.replace(":", "")}` }, 201);
    },
  );
