import type { MiddlewareHandler } from "hono";
import { cors } from "hono/cors";
import { LIMITS } from "../graph/limits.ts";
import { acquireLease, releaseLease } from "../store/leases.ts";
import type { Sharing } from "../store/sharing.ts";
import { findWorkflowMetadata } from "../store/workflows.ts";
import { ApiError } from "./errors.ts";
import { type ApiContext, type ApiEnv, isOwnOrigin } from "./router.ts";

type SharedWorkflow = { id: string; sharing: Sharing };

/** Lease TTL, 5 minutes longer than the maximum call duration. */
const LEASE_TTL_MS = (LIMITS.callMinutes + 5) * 60_000;

function isOriginAllowed({ origins }: Sharing, origin: string | undefined): boolean {
  return origins.includes("*") || origins.includes(origin ?? "");
}

/** Throws a 403 unless sharing is enabled and the request's origin is allowed. */
export function checkPublicAccess(c: ApiContext, { sharing }: SharedWorkflow): void {
  if (!sharing.enabled) throw new ApiError(403, "not-shared", "Public use is not enabled for this workflow.");
  const origin = c.req.header("origin");
  if (isOriginAllowed(sharing, origin) || isOwnOrigin(c, origin) || c.req.header("sec-fetch-site") === "same-origin")
    return;
  throw new ApiError(403, "origin-not-allowed", `Add ${origin ?? "this site"} to the workflow's allowed origins.`);
}

/** Checks access, applies the rate limit and acquires a concurrency lease. The lease's owner must release it. */
export async function acquirePublicLease(
  c: ApiContext,
  workflow: SharedWorkflow,
  ttlMs = LEASE_TTL_MS,
): Promise<{ leaseId: string }> {
  checkPublicAccess(c, workflow);
  const { perMinute, maxConcurrent } = workflow.sharing;
  const clientIp = c.req.header("cf-connecting-ip") ?? "";
  const result = await acquireLease(c.env, workflow.id, { visitor: clientIp, perMinute, maxConcurrent, ttlMs });
  if ("leaseId" in result) {
    c.set("lease", { workflowId: workflow.id, leaseId: result.leaseId });
    return result;
  }
  c.header("retry-after", "60");
  if (result.refused === "busy") {
    throw new ApiError(429, "busy", `Concurrency limit of ${maxConcurrent} reached. Try again shortly.`);
  }
  throw new ApiError(429, "rate-limited", `Rate limit of ${perMinute} per minute exceeded. Try again shortly.`);
}

/** Releases the lease of a failed request, which has started no call or run that would release it. */
export const releaseOnFailure: MiddlewareHandler<ApiEnv> = async (c, next) => {
  await next();
  const lease = c.get("lease");
  if (lease && c.res.status >= 400) await releaseLease(c.env, lease.workflowId, lease.leaseId);
};

/** CORS middleware for paths with a workflow `:id`. Credentials are never allowed cross-origin. */
export const allowListedOrigins = cors({
  maxAge: 600,
  async origin(origin, c) {
    const metadata = origin && (await findWorkflowMetadata(c.env.DB, c.req.param("id") ?? ""));
    return metadata && isOriginAllowed(metadata.sharing, origin) ? origin : null;
  },
});
