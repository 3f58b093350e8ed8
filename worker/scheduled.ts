import { expireRuns } from "./agents/run/expire.ts";
import type { Env } from "./env.ts";
import { expireDeliveries, retryDeliveries } from "./outbound/webhooks/delivery.ts";
import { formatErrorForLog } from "./primitives/errors.ts";
import { expireAccess } from "./store/accounts/expiry.ts";
import { expireCalls } from "./voice/archive.ts";

const SCHEDULED_TASKS = [retryDeliveries, expireDeliveries, expireCalls, expireRuns, expireAccess];

/** The cron handler, which runs every minute. A failed task does not block the others. */
export async function scheduled({ scheduledTime }: ScheduledController, env: Env): Promise<void> {
  const results = await Promise.allSettled(SCHEDULED_TASKS.map((runTask) => runTask(env, scheduledTime)));
  const failures = results.flatMap((result) => (result.status === "rejected" ? [result.reason] : []));
  if (failures.length) throw new Error(`Scheduled tasks failed: ${failures.map(formatErrorForLog).join("\n")}`);
}
