import { createRoute } from "@hono/zod-openapi";
import { readRollups } from "../store/calls/rollups.ts";
import { analyticsSchema } from "../voice/analytics/metrics.ts";
import { buildAnalyticsReport, getRecentDayRange } from "../voice/analytics/report.ts";
import { ApiError } from "./errors.ts";
import { createRouter, defineJsonResponse, errorResponses } from "./router.ts";
import { analyticsQuerySchema } from "./schemas/analytics.ts";

const DEFAULT_DAYS = 30;

export const analyticsRoutes = createRouter().openapi(
  createRoute({
    method: "get",
    path: "/analytics",
    tags: ["Calls"],
    summary: "Get call metrics for all workflows, one workflow or one version",
    request: { query: analyticsQuerySchema },
    responses: { 200: defineJsonResponse(analyticsSchema, "The metrics"), ...errorResponses },
  }),
  async (c) => {
    const requestQuery = c.req.valid("query");
    const query = {
      ...getRecentDayRange(DEFAULT_DAYS, requestQuery.until ? Date.parse(requestQuery.until) : Date.now()),
      ...requestQuery,
    };
    if (query.since > query.until)
      throw new ApiError(400, "malformed", `since: ${query.since} is after ${query.until}`);
    return c.json(buildAnalyticsReport(await readRollups(c.env.DB, query), query), 200);
  },
);
