/**
 * Selects the model references of each document. Extracts the fields in SQL, so that no document is loaded into memory.
 */
const QUERY = `
  SELECT name, speech, isLive, document ->> '$.settings.director.model' AS director,
    (SELECT json_group_array(json_object('model', value ->> 'model', 'voice', value -> 'voice'))
      FROM json_each(document, '$.nodes') WHERE value ->> 'type' = 'agent') AS agents
  FROM (
    SELECT name, speech, 0 AS isLive, draft AS document FROM workflows
    UNION ALL
    SELECT name, speech, enabled, document FROM workflows JOIN versions ON workflow_id = id AND version = published_version
  )`;

/** The models that one document references. */
export interface ModelReferences<Speech> {
  name: string;
  /** True for the published version of an enabled workflow. */
  isLive: boolean;
  speech: Speech;
  director: string | null;
  agents: { model: string | null; voice: boolean | Record<string, string> | null }[];
}

type Row = Pick<ModelReferences<unknown>, "name" | "director"> & { isLive: number; speech: string; agents: string };

/** Returns one entry for each draft and each published version. */
export async function listModelReferences<Speech>(db: D1Database): Promise<ModelReferences<Speech>[]> {
  const { results } = await db.prepare(QUERY).all<Row>();
  return results.map((row) => ({
    ...row,
    isLive: Boolean(row.isLive),
    speech: JSON.parse(row.speech),
    agents: JSON.parse(row.agents),
  }));
}
