import { DurableObject } from "cloudflare:workers";
import type { Env } from "../env.ts";

const MINUTE_MS = 60_000;

export type LeaseRequest = { visitor: string; perMinute: number; maxConcurrent: number; ttlMs: number };
export type LeaseResult = { leaseId: string } | { refused: "rate" | "busy" };

/**
 * Tracks concurrency leases, with one instance per public workflow. Leases expire after `ttlMs`, so an abandoned call
 * does not occupy a slot indefinitely.
 */
export class Leases extends DurableObject<Env> {
  /** The rate limiter's admission timestamps. In memory only, so no IP address is persisted. */
  #admissions: { visitor: string; at: number }[] = [];

  acquire({ visitor, perMinute, maxConcurrent, ttlMs }: LeaseRequest): LeaseResult {
    const now = Date.now();
    this.#admissions = this.#admissions.filter(({ at }) => at > now - MINUTE_MS);
    if (this.#admissions.filter((admission) => admission.visitor === visitor).length >= perMinute)
      return { refused: "rate" };
    if (this.#countActiveLeases(now) >= maxConcurrent) return { refused: "busy" };
    const leaseId = crypto.randomUUID();
    this.ctx.storage.kv.put(leaseId, now + ttlMs);
    this.#admissions.push({ visitor, at: now });
    return { leaseId };
  }

  release(leaseId: string): void {
    this.ctx.storage.kv.delete(leaseId);
  }

  #countActiveLeases(now: number): number {
    const leases = [...this.ctx.storage.kv.list<number>()];
    const expired = leases.filter(([, expiresAt]) => expiresAt <= now);
    for (const [leaseId] of expired) this.release(leaseId);
    return leases.length - expired.length;
  }
}
