import type { Env } from "../../env.ts";
import { listFinishedRunIdsBefore } from "../../store/agents/run-history.ts";
import { deleteRun } from "../../store/agents/run-writes.ts";
import { getRetentionCutoff } from "../../store/preferences.ts";
import { getRunStub } from "./stub.ts";

const BATCH_SIZE = 100;

/**
 * Deletes up to `BATCH_SIZE` of the oldest finished runs past the retention period. Later cron invocations delete the
 * rest.
 */
export async function expireRuns(env: Env, now: number): Promise<void> {
  const cutoff = await getRetentionCutoff(env.DB, now);
  if (cutoff === undefined) return;
  const ids = await listFinishedRunIdsBefore(env.DB, new Date(cutoff).toISOString(), BATCH_SIZE);
  await Promise.all(ids.map(async (id) => (await getRunStub(env, id).erase()) ?? deleteRun(env.DB, id)));
}
