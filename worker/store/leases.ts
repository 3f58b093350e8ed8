import type { Env } from "../env.ts";
import type { LeaseRequest, LeaseResult } from "./leases-object.ts";

export async function acquireLease(env: Env, workflowId: string, request: LeaseRequest): Promise<LeaseResult> {
  return env.LEASES.getByName(workflowId).acquire(request);
}

/** Releases the concurrency lease `leaseId`. Idempotent. */
export async function releaseLease(env: Env, workflowId: string, leaseId: string): Promise<void> {
  await env.LEASES.getByName(workflowId).release(leaseId);
}
