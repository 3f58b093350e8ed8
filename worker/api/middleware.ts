import type { OpenAPIHono } from "@hono/zod-openapi";
import type { MiddlewareHandler } from "hono";
import { matchedRoutes } from "hono/route";
import { LIMITS } from "../graph/limits.ts";
import { createTooLargeError } from "../services/errors.ts";
import { type Actor, requirePermission } from "./access/actor.ts";
import { authenticateSession, authenticateToken } from "./access/authenticate.ts";
import { getRequiredPermission, type Permission } from "./access/permissions.ts";
import { ApiError } from "./errors.ts";
import { type ApiContext, type ApiEnv, isOwnOrigin } from "./router.ts";

type RouteRules = { permission: Permission | "nothing"; maxBytes: number };
type RouteRulesResolver = (c: ApiContext) => RouteRules;

/** The default route rules. `maxBytes` allows 256 KB for the request fields other than the document. */
const DEFAULT_RULES: RouteRules = { permission: "manage", maxBytes: LIMITS.documentBytes + 256 * 1024 };

/**
 * Reads body limits from the OpenAPI definitions and writes permissions to them, so that they match what is enforced.
 */
export function createRouteRulesResolver(
  registry: OpenAPIHono<ApiEnv>["openAPIRegistry"],
  prefix: string,
): RouteRulesResolver {
  const rules = new Map<string, RouteRules>();
  for (const definition of registry.definitions) {
    if (definition.type !== "route") continue;
    const { method, path, security, "x-max-bytes": maxBytes = DEFAULT_RULES.maxBytes } = definition.route;
    const key = `${method.toUpperCase()} ${prefix}${path.replaceAll(/{(.+?)}/g, ":$1")}`;
    const permission = security?.length === 0 ? "nothing" : getRequiredPermission(method.toUpperCase(), path);
    if (permission !== "nothing") definition.route["x-permission"] = permission;
    rules.set(key, { permission, maxBytes: Number(maxBytes) });
  }
  return (c) => {
    const route = matchedRoutes(c).find(({ method }) => method !== "ALL");
    return rules.get(`${route?.method} ${route?.path}`) ?? DEFAULT_RULES;
  };
}

/**
 * Creates middleware that enforces the body size limit. It buffers the body first; otherwise a client that is still
 * sending would receive a connection reset instead of the error response.
 */
export function createBodyLimitMiddleware(getRouteRules: RouteRulesResolver): MiddlewareHandler<ApiEnv> {
  return async (c, next) => {
    if (!c.req.raw.body) return next();
    const { maxBytes } = getRouteRules(c);
    const chunks: Uint8Array[] = [];
    let byteCount = 0;
    for await (const chunk of c.req.raw.body) {
      byteCount += chunk.byteLength;
      if (byteCount <= maxBytes) chunks.push(chunk);
      else if (byteCount > maxBytes + LIMITS.uploadBytes) break;
    }
    if (byteCount > maxBytes) throw createTooLargeError("The request's body", maxBytes);
    const headers = new Headers(c.req.raw.headers);
    if (byteCount === 0) headers.delete("content-type");
    c.req.raw = new Request(c.req.url, { method: c.req.method, headers, body: byteCount ? new Blob(chunks) : null });
    return next();
  };
}

/** CSRF check. SameSite does not distinguish ports or sibling subdomains, so a mutation must be same-origin. */
function assertSameOrigin(c: ApiContext): void {
  const isReadOnly = ["GET", "HEAD"].includes(c.req.method) && !c.req.header("upgrade");
  if (isReadOnly || c.req.header("sec-fetch-site") === "same-origin" || isOwnOrigin(c, c.req.header("origin"))) return;
  throw new ApiError(
    403,
    "cross-site",
    "Cross-origin request rejected: a session cookie authorizes changes only from the studio's origin.",
  );
}

async function authenticateRequest(c: ApiContext): Promise<Actor> {
  const bearerToken = c.req.header("authorization")?.match(/^Bearer +(.+)$/i)?.[1];
  if (bearerToken) return authenticateToken(c, bearerToken);
  const actor = await authenticateSession(c);
  if (!actor) throw new ApiError(401, "unauthorized", "Sign in, or send the header Authorization: Bearer <token>.");
  assertSameOrigin(c);
  return actor;
}

export function createAuthMiddleware(getRouteRules: RouteRulesResolver): MiddlewareHandler<ApiEnv> {
  return async (c, next) => {
    const { permission } = getRouteRules(c);
    if (permission === "nothing") return next();
    const actor = await authenticateRequest(c);
    requirePermission(actor, permission);
    c.set("actor", actor);
    return next();
  };
}
