import type { Env } from "../env.ts";
import { assertSupportedFormat } from "../graph/format.ts";
import { readRollups } from "../store/calls/rollups.ts";
import { deleteCallRows, indexCalls, insertCall, listCallIdsBefore } from "../store/calls/writes.ts";
import { getRetentionCutoff } from "../store/preferences.ts";
import { buildCallEntry } from "./analytics/call-entry.ts";
import { getRecentDayRange, sumRollups } from "./analytics/report.ts";
import type { VoiceDocument } from "./document.ts";
import type { CallRecord } from "./record.ts";

const RECENT_DAYS = 14;
const EXPIRY_BATCH_SIZE = 100;
const MAX_ID_LENGTH = 200;

type ArchivedCall = { record: CallRecord; document: VoiceDocument };

const buildLogKey = (id: string): string => `calls/${id}/log.json`;

export function isLogKey(key: string): boolean {
  return key === buildLogKey(key.split("/")[1] ?? "");
}

/**
 * Archives a finished call. Idempotent. Writes the R2 log before the D1 row, so every listed call has a readable log.
 */
export async function archiveCall(env: Env, record: CallRecord, document: VoiceDocument): Promise<void> {
  await env.BUCKET.put(buildLogKey(record.id), JSON.stringify({ record, document } satisfies ArchivedCall));
  await insertCall(env.DB, buildCallEntry(record));
}

export async function readArchivedCall(env: Env, id: string): Promise<ArchivedCall | undefined> {
  if (id.length > MAX_ID_LENGTH) return undefined;
  const log = await env.BUCKET.get(buildLogKey(id));
  return log ? parseLog(await log.text()) : undefined;
}

function parseLog(text: string): ArchivedCall {
  const archived: ArchivedCall = JSON.parse(text);
  assertSupportedFormat("The call", archived.record);
  return archived;
}

/** Adds restored calls to the search index, using the text of `logs`. */
export function indexArchivedCalls(env: Env, logs: string[]): Promise<void> {
  return indexCalls(
    env.DB,
    logs.map((log) => buildCallEntry(parseLog(log).record)),
  );
}

/** Returns traversal counts by edge id for the last `RECENT_DAYS` days. */
export async function getEdgeCounts(env: Env, workflowId: string): Promise<Record<string, number>> {
  const rollups = await readRollups(env.DB, { workflowId, ...getRecentDayRange(RECENT_DAYS, Date.now()) });
  return sumRollups(rollups, "paths").getGroup("edge");
}

async function deleteFiles(env: Env, id: string): Promise<void> {
  const { objects, truncated } = await env.BUCKET.list({ prefix: `calls/${id}/` });
  if (objects.length) await env.BUCKET.delete(objects.map(({ key }) => key));
  if (truncated) await deleteFiles(env, id);
}

/** Deletes the calls in `ids`. D1 rows are deleted last, so a partially failed deletion can be retried. */
export async function deleteCalls(env: Env, ids: string[]): Promise<void> {
  await Promise.all(ids.map((id) => deleteFiles(env, id)));
  await deleteCallRows(env.DB, ids);
}

/** Deletes up to `EXPIRY_BATCH_SIZE` of the oldest calls past the retention period. Later runs process any backlog. */
export async function expireCalls(env: Env, now: number): Promise<void> {
  const cutoff = await getRetentionCutoff(env.DB, now);
  if (cutoff === undefined) return;
  const ids = await listCallIdsBefore(env.DB, cutoff, EXPIRY_BATCH_SIZE);
  if (ids.length) await deleteCalls(env, ids);
}
