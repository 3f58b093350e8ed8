import { acceptInvitationRoutes, invitationRoutes } from "./accounts/invitations.ts";
import { keyRoutes } from "./accounts/keys.ts";
import { sessionRoutes } from "./accounts/session.ts";
import { teamRoutes } from "./accounts/team.ts";
import { chatMessageRoutes } from "./agents/chat-messages.ts";
import { chatRoutes } from "./agents/chats.ts";
import { demoShopRoutes } from "./agents/demo-shop.ts";
import { monitoringRoutes } from "./agents/monitoring.ts";
import { publicChatRoutes } from "./agents/public-chats.ts";
import { runRoutes } from "./agents/runs.ts";
import { triggerRoutes } from "./agents/triggers.ts";
import { analyticsRoutes } from "./analytics.ts";
import { backupRoutes } from "./backup/routes.ts";
import { callListRoutes } from "./calls/list.ts";
import { liveCallRoutes } from "./calls/live.ts";
import { phoneRoutes } from "./calls/phone.ts";
import { recordingRoutes } from "./calls/recording.ts";
import { callStartRoutes } from "./calls/start.ts";
import { demoRoutes } from "./demo.ts";
import { doctorRoutes } from "./doctor.ts";
import { documentRoutes } from "./documents.ts";
import { ApiError, handleError } from "./errors.ts";
import { importRoutes } from "./import.ts";
import { createAuthMiddleware, createBodyLimitMiddleware, createRouteRulesResolver } from "./middleware.ts";
import { numberRoutes } from "./numbers.ts";
import { allowListedOrigins, releaseOnFailure } from "./public-access.ts";
import { readRoutes } from "./read.ts";
import { createRouter } from "./router.ts";
import { scenarioRunRoutes } from "./scenarios/runs.ts";
import { storedScenarioRoutes } from "./scenarios/stored.ts";
import { secretRoutes } from "./secrets.ts";
import { createServiceRoutes } from "./service.ts";
import { settingsRoutes } from "./settings.ts";
import { toolRoutes } from "./tools.ts";
import { versionRoutes } from "./versions.ts";
import { deliveryRoutes, webhookRoutes } from "./webhooks.ts";
import { workflowRoutes } from "./workflows.ts";

/** All API routers, in OpenAPI document order. */
const ROUTERS = [
  sessionRoutes,
  acceptInvitationRoutes,
  teamRoutes,
  invitationRoutes,
  keyRoutes,
  documentRoutes,
  workflowRoutes,
  versionRoutes,
  numberRoutes,
  callListRoutes,
  callStartRoutes,
  liveCallRoutes,
  recordingRoutes,
  phoneRoutes,
  analyticsRoutes,
  scenarioRunRoutes,
  storedScenarioRoutes,
  settingsRoutes,
  doctorRoutes,
  webhookRoutes,
  deliveryRoutes,
  secretRoutes,
  toolRoutes,
  importRoutes,
  readRoutes,
  demoRoutes,
  runRoutes,
  monitoringRoutes,
  triggerRoutes,
  chatRoutes,
  chatMessageRoutes,
  publicChatRoutes,
  demoShopRoutes,
  backupRoutes,
];

const api = createRouter();
api.route("/", createServiceRoutes(api));
for (const router of ROUTERS) api.route("/", router);

const getRouteRules = createRouteRulesResolver(api.openAPIRegistry, "/api");

export const app = createRouter();
app.use("/api/public/workflows/:id/*", allowListedOrigins, releaseOnFailure);
app.use("/api/*", createBodyLimitMiddleware(getRouteRules));
app.use("/api/*", createAuthMiddleware(getRouteRules));
app.route("/api", api);
app.onError(handleError);
app.notFound((c) => {
  const message = `Route ${c.req.method} ${c.req.path} was not found. See /api/openapi.json for the available routes.`;
  return handleError(new ApiError(404, "not-found", message), c);
});
