import type { runErrors, runs } from "../schema/agents.ts";

export type RunRow = Omit<typeof runs.$inferSelect, "counted">;
export type RunErrorRow = typeof runErrors.$inferSelect;

const HAS_WORKFLOW = "runs.workflow_id IN (SELECT id FROM workflows)";

const SAVE_RUN = `
  INSERT INTO runs (id, workflow_id, version, "trigger", chat_id, started_at, status, error, duration_ms, usage)
  VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
  ON CONFLICT (id) DO UPDATE SET status = ?7, error = ?8, duration_ms = ?9, usage = ?10
  RETURNING EXISTS (SELECT 1 FROM webhooks WHERE enabled) AS hasWebhooks`;

const SAVE_ERRORS = `
  INSERT OR IGNORE INTO run_errors (id, workflow_id, run_id, node_id, node_run_id, message, at)
  SELECT value ->> 'id', runs.workflow_id, runs.id, value ->> 'nodeId', value ->> 'nodeRunId', value ->> 'message', value ->> 'at'
  FROM runs, json_each(?2) WHERE runs.id = ?1 AND ${HAS_WORKFLOW}`;

const ADD_TO_DAY = `
  INSERT INTO run_days (workflow_id, day, draft, status, runs, total_ms, longest_ms, tokens)
  SELECT workflow_id, substr(started_at, 1, 10), version IS NULL, status, 1, duration_ms, duration_ms, usage ->> 'totalTokens'
  FROM runs WHERE id = ?1 AND NOT counted AND ${HAS_WORKFLOW}
  ON CONFLICT DO UPDATE SET runs = runs + 1, total_ms = total_ms + excluded.total_ms,
    longest_ms = max(longest_ms, excluded.longest_ms), tokens = tokens + excluded.tokens`;

/**
 * Upserts a run's row (idempotent). Adds the run to `run_days` once, when `isSettled` is true, unless its workflow was
 * deleted. The same batch reads `hasWebhooks`, which avoids a D1 request when no webhook is enabled.
 */
export async function saveRun(
  db: D1Database,
  run: RunRow,
  errors: RunErrorRow[],
  isSettled: boolean,
): Promise<{ hasWebhooks: boolean }> {
  const { id, workflowId, version, trigger, chatId, startedAt, status, error, durationMs, usage } = run;
  const values = [
    id,
    workflowId,
    version,
    trigger,
    chatId,
    startedAt,
    status,
    error,
    durationMs,
    JSON.stringify(usage),
  ];
  const statements = [db.prepare(SAVE_RUN).bind(...values)];
  if (errors.length > 0) statements.push(db.prepare(SAVE_ERRORS).bind(id, JSON.stringify(errors)));
  if (isSettled)
    statements.push(db.prepare(ADD_TO_DAY).bind(id), db.prepare("UPDATE runs SET counted = 1 WHERE id = ?").bind(id));
  const [saved] = await db.batch<{ hasWebhooks: number }>(statements);
  return { hasWebhooks: saved?.results[0]?.hasWebhooks !== 0 };
}

export async function deleteRun(db: D1Database, id: string): Promise<void> {
  // Error ids have the prefix `<runId>:`, so this is a primary key range scan.
  const errors = db.prepare("DELETE FROM run_errors WHERE id > ?1 || ':' AND id < ?1 || ';' AND run_id = ?1");
  await db.batch([errors.bind(id), db.prepare("DELETE FROM runs WHERE id = ?").bind(id)]);
}
