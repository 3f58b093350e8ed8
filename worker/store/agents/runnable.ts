import { parseStoredDocument } from "../stored-document.ts";

const DRAFT_QUERY = "SELECT name, kind, NULL AS version, draft AS document FROM workflows WHERE id = ?";

/**
 * Selects the published version. Omits the document if its `versionKey` equals ?2. `digest` distinguishes a restored
 * version of the same number.
 */
const PUBLISHED_QUERY = `
  SELECT name, kind, version, version || ':' || digest AS versionKey,
    iif(version || ':' || digest = ?2, NULL, document) AS document
  FROM workflows
  LEFT JOIN versions ON enabled AND workflow_id = id AND version = published_version WHERE id = ?1`;

/** The limit on the total JSON length of the documents in `publishedDocuments`. */
const MAX_CACHED_CHARACTERS = 2_000_000;

/** A workflow and the document to run. `document` is null while the workflow is disabled. */
export type RunnableWorkflow<Document> = {
  name: string;
  kind: string;
  version: number | null;
  document: Document | null;
};

type RunnableRow = RunnableWorkflow<string> & { versionKey?: string | null };

/** The last published document that was read for each workflow id. Versions are immutable. */
const publishedDocuments = new Map<string, { versionKey: string; document: unknown }>();
let cachedCharacterCount = 0;

/**
 * Reads the draft or the published version. Every call queries D1, so a publish or a disable applies immediately, but
 * a published document is transferred and parsed once per isolate. It is shared, so callers must not mutate it.
 */
export async function findRunnableWorkflow<Document>(
  db: D1Database,
  id: string,
  draft = false,
): Promise<RunnableWorkflow<Document> | null> {
  const cached = publishedDocuments.get(id);
  const statement = draft
    ? db.prepare(DRAFT_QUERY).bind(id)
    : db.prepare(PUBLISHED_QUERY).bind(id, cached?.versionKey ?? null);
  const row = await statement.first<RunnableRow>();
  if (!row) return null;
  const { versionKey, document: json, ...fields } = row;
  if (cached && cached.versionKey === versionKey) return { ...fields, document: cached.document as Document };
  if (json === null) return { ...fields, document: null };
  const document = parseStoredDocument<Document>(json);
  if (versionKey) {
    reserveCacheCapacity(json.length);
    publishedDocuments.set(id, { versionKey, document });
  }
  return { ...fields, document };
}

/** Clears the cache if `characterCount` more characters would exceed `MAX_CACHED_CHARACTERS`. */
function reserveCacheCapacity(characterCount: number): void {
  cachedCharacterCount += characterCount;
  if (cachedCharacterCount <= MAX_CACHED_CHARACTERS) return;
  publishedDocuments.clear();
  cachedCharacterCount = characterCount;
}
