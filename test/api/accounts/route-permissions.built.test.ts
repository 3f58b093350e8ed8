import { afterAll, beforeAll, expect, test } from "vitest";
import { getRequiredPermission } from "../../../worker/api/access/permissions.ts";
import { type App, startApp } from "../../support/app.ts";
import { createGreeterDocument } from "../../support/samples.ts";
import { createOwner, joinTeam } from "../../support/team.ts";

/** Unauthenticated routes. Each exposes no data or verifies its own credential. Review the security of any addition. */
const PUBLIC_ROUTES = [
  "GET /health",
  "GET /openapi.json",
  "GET /session",
  "POST /session",
  "DELETE /session",
  "POST /invitation/check",
  "POST /invitation/accept",
  "GET /demo/availability",
  "POST /demo/bookings",
  "GET /demo/orders/{id}",
  "POST /demo/orders/{id}/refund",
  "POST /demo/summaries",
  "POST /hooks/{id}",
  "GET /calls/{id}/socket",
  "POST /phone/{carrier}/voice",
  "POST /phone/{carrier}/calls/{id}",
  "POST /phone/{carrier}/calls/{id}/{step}",
  "POST /public/workflows/{id}/calls",
  "POST /public/workflows/{id}/chats",
  "GET /public/workflows/{id}/chats/{token}/events",
  "GET /public/workflows/{id}/chats/{token}/messages",
  "POST /public/workflows/{id}/chats/{token}/messages",
  "POST /public/workflows/{id}/chats/{token}/files",
  "POST /public/workflows/{id}/chats/{token}/stop",
];

/** The documented permissions, written independently of the implementation's table. The first match applies. */
const EXPECTED_PERMISSIONS: [RegExp, string][] = [
  [/ \/(team|keys|backup)\b/, "team"],
  [/ \/account\//, "account"],
  [/^GET \/(workflows|templates|schemas|numbers|calls|runs?|analytics|settings|exports\/calls\.csv)\b/, "read"],
  [/^POST \/(validate|read|import|workflows\/{id}\/scenarios\/run)$/, "read"],
  [/^POST \/workflows\/{id}\/(calls|runs|chats|chats\/{chatId}\/(messages|files|stop))$/, "run"],
  [/^POST \/(calls|runs)\/{id}\/(turns|hangup|stop|approvals\/.+)$/, "run"],
  [/^GET \/secrets$| \/(workflows|numbers|calls|runs|tools)\b/, "edit"],
  [/./, "manage"],
];

const ROLES = {
  owner: ["read", "run", "edit", "manage", "team", "account"],
  editor: ["read", "run", "edit", "account"],
  viewer: ["read", "account"],
};

let app: App;
let routes: { route: string; operation: any }[];
beforeAll(async () => {
  app = await startApp();
  routes = Object.entries<any>((await app.ok("GET", "/openapi.json")).paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      route: `${method.toUpperCase()} ${path.slice(4)}`,
      operation,
    })),
  );
});
afterAll(() => app.stop());

const getProtectedRoutes = () => routes.filter(({ route }) => !PUBLIC_ROUTES.includes(route));
const getExpectedPermission = (route: string) => EXPECTED_PERMISSIONS.find(([pattern]) => pattern.test(route))![1];

/** Requests every protected route with no body and nonexistent ids, so authorized requests have no side effects. */
async function expectRouteAccess(
  send: (method: string, path: string) => Promise<{ status: number }>,
  permissions?: string[],
) {
  const actual = await Promise.all(
    getProtectedRoutes().map(async ({ route }) => {
      const [method, path] = route.replaceAll(/{.+?}/g, "1").split(" ");
      const { status } = await send(method!, path!);
      return `${route} ${status === 401 || status === 403 || status >= 500 ? status : "allowed"}`;
    }),
  );
  const getExpectedAccess = (route: string) =>
    permissions ? (permissions.includes(getExpectedPermission(route)) ? "allowed" : 403) : 401;
  expect(actual).toEqual(getProtectedRoutes().map(({ route }) => `${route} ${getExpectedAccess(route)}`));
}

test("only PUBLIC_ROUTES are unauthenticated, and every other route declares x-permission", () => {
  const publicRoutes = routes.filter(({ operation }) => operation.security?.length === 0);
  expect(publicRoutes.map(({ route }) => route).sort()).toEqual(PUBLIC_ROUTES.toSorted());
  expect(getProtectedRoutes().length).toBeGreaterThan(70);
  for (const { route, operation } of getProtectedRoutes())
    expect(operation["x-permission"], route).toBe(getExpectedPermission(route));
});

test.each([null, "wrong", "csk_wrong"])("every protected route rejects the token %s", (token) =>
  expectRouteAccess((method, path) => app.send(method, path, undefined, token)),
);

test("authorizes the operator token on every route", () => expectRouteAccess(app.send, ROLES.owner));

test.each(Object.entries(ROLES))("authorizes the role %s only on its permitted routes", async (role, permissions) => {
  const member = role === "owner" ? await createOwner(app) : await joinTeam(app, role);
  await expectRouteAccess(member.send, permissions);
});

test.each(["read", "run", "edit", "manage"])(
  "authorizes a key with the scope %s only on its permitted routes",
  async (scope) => {
    const { key } = await app.ok("POST", "/keys", { name: scope, scopes: [scope] });
    await expectRouteAccess((method, path) => app.send(method, path, undefined, key), [scope]);
  },
);

test("the read scope allows a recorded scenario run but not a live one", async () => {
  const { key } = await app.ok("POST", "/keys", { name: "Reader", scopes: ["read"] });
  const path = `/workflows/${await app.publish(createGreeterDocument())}/scenarios/run`;
  expect((await app.send("POST", path, {}, key)).status).toBe(200);
  expect((await app.send("POST", path, { live: true }, key)).status).toBe(403);
});

test("a run-only key ends a call or a run without receiving its record", async () => {
  const { key } = await app.ok("POST", "/keys", { name: "Runner", scopes: ["run"] });
  const call = await app.dial(createGreeterDocument());
  const run = await app.run({ format: 1, kind: "agent", nodes: [{ id: "start", type: "start" }] }, { text: "private" });
  for (const path of [`/calls/${call.callId}/hangup`, `/runs/${run.id}/stop`]) {
    expect(await app.send("POST", path, undefined, key)).toMatchObject({ status: 204, body: "" });
  }
});

test("getRequiredPermission returns a restrictive default for an unlisted route", () => {
  expect(getRequiredPermission("POST", "/workflows/{id}/new")).toBe("edit");
  expect(getRequiredPermission("GET", "/new")).toBe("manage");
  expect(getRequiredPermission("GET", "/exports/everything")).toBe("manage");
  expect(getRequiredPermission("GET", "/constructor")).toBe("manage");
});
