import { createRoute, z } from "@hono/zod-openapi";
import { runStatusSchema } from "../../agents/run/events.ts";
import { type RunSummary, runSummarySchema, triggerSchema } from "../../agents/run/record.ts";
import { type DayTotals, listDailyTotals, listRunErrors, listRuns } from "../../store/agents/run-history.ts";
import { encodeTimeCursor } from "../../store/time-cursor.ts";
import { createRouter, defineJsonResponse, errorResponses } from "../router.ts";
import { createPageSchema, fetchPage, pageQuerySchema } from "../schemas/page.ts";
import { errorSchema, type runMetricsSchema, statsSchema } from "../schemas/run-monitoring.ts";
import { flagSchema } from "./responses.ts";

const readRoute = { method: "get" as const, tags: ["Runs"] };

const filterFields = { workflowId: z.string().optional(), from: z.iso.date().optional(), to: z.iso.date().optional() };
const listQuery = pageQuerySchema.extend({ ...filterFields, cursor: z.string().max(400).optional() });

function computeRunMetrics(rows: DayTotals[]): z.infer<typeof runMetricsSchema> {
  const sumField = (field: "runs" | "totalMs" | "tokens", status?: string): number =>
    rows.reduce((total, row) => total + ((status ?? row.status) === row.status ? row[field] : 0), 0);
  const [runs, completed, failed] = [sumField("runs"), sumField("runs", "completed"), sumField("runs", "failed")];
  return {
    runs,
    completed,
    failed,
    stopped: sumField("runs", "stopped"),
    successRate: completed + failed > 0 ? completed / (completed + failed) : null,
    averageMs: runs > 0 ? sumField("totalMs") / runs : null,
    longestMs: Math.max(0, ...rows.map(({ longestMs }) => longestMs)),
    tokens: sumField("tokens"),
  };
}

export const monitoringRoutes = createRouter()
  .openapi(
    createRoute({
      ...readRoute,
      path: "/runs",
      summary: "List runs, newest first",
      request: {
        query: listQuery.extend({
          status: runStatusSchema.optional(),
          trigger: triggerSchema.optional(),
          chatId: z.string().optional(),
          draft: flagSchema.optional(),
        }),
      },
      responses: { 200: defineJsonResponse(createPageSchema(runSummarySchema), "A page of runs"), ...errorResponses },
    }),
    async (c) => {
      const listRunSummaries = (query: Parameters<typeof listRuns>[1]) =>
        listRuns(c.env.DB, query) as Promise<RunSummary[]>;
      return c.json(
        await fetchPage(c.req.valid("query"), listRunSummaries, ({ startedAt, id }) => encodeTimeCursor(startedAt, id)),
        200,
      );
    },
  )
  .openapi(
    createRoute({
      ...readRoute,
      path: "/run-errors",
      summary: "List failed nodes, handled or not, newest first",
      request: { query: listQuery.extend({ nodeId: z.string().optional() }) },
      responses: { 200: defineJsonResponse(createPageSchema(errorSchema), "A page of errors"), ...errorResponses },
    }),
    async (c) => {
      const page = await fetchPage(
        c.req.valid("query"),
        (query) => listRunErrors(c.env.DB, query),
        ({ at, id }) => encodeTimeCursor(at, id),
      );
      return c.json(page, 200);
    },
  )
  .openapi(
    createRoute({
      ...readRoute,
      path: "/run-stats",
      summary: "Get success rates, durations and tokens, in total and for each UTC day",
      request: { query: z.object({ ...filterFields, draft: flagSchema.optional() }) },
      responses: { 200: defineJsonResponse(statsSchema, "The metrics of ended runs"), ...errorResponses },
    }),
    async (c) => {
      const rows = await listDailyTotals(c.env.DB, c.req.valid("query"));
      const days = [...Map.groupBy(rows, ({ day }) => day)].map(([day, dayRows]) => ({
        day,
        ...computeRunMetrics(dayRows),
      }));
      return c.json({ ...computeRunMetrics(rows), days }, 200);
    },
  );
