import { createRootRoute, createRoute, createRouter, lazyRouteComponent } from "@tanstack/react-router";
import { prepareBuilder } from "../builder/prepare-builder.ts";
import { Loading } from "../ui/query-boundary.tsx";
import { AppLayout } from "./app-layout.tsx";
import { ErrorPage, NotFoundPage } from "./error-pages.tsx";
import { createSearchValidator, searchSerializer } from "./search-parameters.ts";

const rootRoute = createRootRoute();
const layoutRoute = createRoute({ getParentRoute: () => rootRoute, id: "frame", component: AppLayout });

const routeTree = rootRoute.addChildren([
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/workflows/$workflowId",
    loader: ({ params }) => prepareBuilder(params.workflowId),
    component: lazyRouteComponent(() => import("./builder-route.tsx"), "BuilderRoute"),
  }),
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/chat/$workflowId",
    validateSearch: createSearchValidator("chat"),
    component: lazyRouteComponent(() => import("../chat/shared-chat-page.tsx"), "SharedChatPage"),
  }),
  layoutRoute.addChildren([
    createRoute({
      getParentRoute: () => layoutRoute,
      path: "/",
      component: lazyRouteComponent(() => import("../workflows/workflows-page.tsx"), "WorkflowsPage"),
    }),
    createRoute({
      getParentRoute: () => layoutRoute,
      path: "/calls",
      validateSearch: createSearchValidator("search", "workflowId", "version", "outcome", "channel", "days"),
      component: lazyRouteComponent(() => import("../calls/calls-page.tsx"), "CallsPage"),
    }),
    createRoute({
      getParentRoute: () => layoutRoute,
      path: "/calls/$callId",
      component: lazyRouteComponent(() => import("../calls/call-page.tsx"), "CallPage"),
    }),
    createRoute({
      getParentRoute: () => layoutRoute,
      path: "/runs",
      validateSearch: createSearchValidator("view", "workflowId", "status", "trigger", "days"),
      component: lazyRouteComponent(() => import("../runs/runs-page.tsx"), "RunsPage"),
    }),
    createRoute({
      getParentRoute: () => layoutRoute,
      path: "/runs/$runId",
      component: lazyRouteComponent(() => import("../runs/run-page.tsx"), "RunPage"),
    }),
    createRoute({
      getParentRoute: () => layoutRoute,
      path: "/analytics",
      validateSearch: createSearchValidator("workflowId", "version", "days"),
      component: lazyRouteComponent(() => import("../analytics/analytics-page.tsx"), "AnalyticsPage"),
    }),
    createRoute({
      getParentRoute: () => layoutRoute,
      path: "/settings",
      validateSearch: createSearchValidator("section"),
      component: lazyRouteComponent(() => import("../settings/settings-page.tsx"), "SettingsPage"),
    }),
  ]),
]);

export const router = createRouter({
  routeTree,
  ...searchSerializer,
  defaultPreload: "intent",
  defaultPendingMinMs: 0,
  defaultPendingComponent: Loading,
  defaultNotFoundComponent: NotFoundPage,
  defaultErrorComponent: ErrorPage,
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
