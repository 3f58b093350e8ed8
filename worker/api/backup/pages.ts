import { Buffer } from "node:buffer";
import { z } from "zod";
import { buildChatObjectName, type ChatAddress } from "../../agents/chat/stub.ts";
import type { Env } from "../../env.ts";
import { FORMAT_VERSION } from "../../graph/format.ts";
import { decryptValue, encryptValue } from "../../outbound/secrets.ts";
import { fileSection } from "../../store/backup/files.ts";
import { createObjectSection } from "../../store/backup/objects.ts";
import { createTableSection } from "../../store/backup/rows.ts";
import type { Section } from "../../store/backup/section.ts";
import { listExportedTables } from "../../store/backup/tables.ts";
import { getOrCreateDeploymentId } from "../../store/preferences.ts";
import { indexArchivedCalls, isLogKey } from "../../voice/archive.ts";
import { ApiError, createValidationError } from "../errors.ts";
import type { ExportPage, RestoreResult } from "../schemas/backup.ts";

const KEY_CHECK = "export";

const SELECT_CHAT_ADDRESSES = "SELECT rowid, workflow_id AS workflowId, draft, id FROM";

/**
 * A `fileSection` that rebuilds the search index from the restored call logs, because a contentless index cannot be
 * exported.
 */
const indexedFileSection: typeof fileSection = {
  ...fileSection,
  async write(env, files, source) {
    const addedCount = await fileSection.write(env, files, source);
    const logs = files.filter(({ key }) => isLogKey(key)).map(({ base64 }) => Buffer.from(base64, "base64").toString());
    await indexArchivedCalls(env, logs);
    return addedCount;
  },
};

/**
 * The backup sections in order. Runs are last, because an unfinished run resumes when it is restored and depends on the
 * other sections.
 */
const SECTIONS: Section[] = [
  ...listExportedTables().map(createTableSection),
  indexedFileSection,
  createObjectSection<ChatAddress>("chat_logs", {
    binding: "CHAT",
    query: `${SELECT_CHAT_ADDRESSES} chats WHERE true`,
    getObjectName: buildChatObjectName,
  }),
  createObjectSection<ChatAddress>("memory_logs", {
    binding: "CHAT",
    // A memory has a row for each chat that wrote to it, and is exported once.
    query: `${SELECT_CHAT_ADDRESSES} memories AS own WHERE chat_id = (
      SELECT min(chat_id) FROM memories WHERE workflow_id = own.workflow_id AND draft = own.draft AND id = own.id)`,
    getObjectName: buildChatObjectName,
  }),
  createObjectSection<{ id: string }>("run_logs", {
    binding: "RUN",
    query: "SELECT rowid, id FROM runs WHERE true",
    getObjectName: ({ id }) => id,
  }),
];

/** Returns one export page. `cursor` has the form `<section name>:<position in the section>`. */
export async function exportPage(env: Env, cursor = `${SECTIONS[0]?.name}:`): Promise<ExportPage> {
  const index = SECTIONS.findIndex(({ name }) => cursor.startsWith(`${name}:`));
  const [section, nextSection] = [SECTIONS[index], SECTIONS[index + 1]];
  if (!section)
    throw new ApiError(400, "malformed", "cursor: Invalid value. Send the previous page's cursor unchanged.");
  const [{ items, after }, source] = await Promise.all([
    section.read(env, cursor.slice(section.name.length + 1)),
    getOrCreateDeploymentId(env.DB),
  ]);
  const nextCursor = after === undefined ? nextSection && `${nextSection.name}:` : `${section.name}:${after}`;
  const keyCheck = env.CALLSHEET_SECRET_KEY ? await encryptValue(env, "", KEY_CHECK) : null;
  return { format: FORMAT_VERSION, source, keyCheck, section: section.name, items, cursor: nextCursor ?? null };
}

export async function restorePage(env: Env, page: ExportPage): Promise<RestoreResult> {
  const section = SECTIONS.find(({ name }) => name === page.section);
  if (!section) {
    throw new ApiError(
      409,
      "newer-format",
      `This release does not support the backup section "${page.section}". Upgrade Callsheet.`,
    );
  }
  const { data, error } = z.object({ items: z.array(section.item) }).safeParse(page);
  if (error?.issues.some(({ code }) => code === "unrecognized_keys")) {
    throw new ApiError(
      409,
      "newer-format",
      `Section "${page.section}" has fields that this release does not support. Upgrade Callsheet.`,
    );
  }
  if (error) throw createValidationError(error);
  const addedCount = await section.write(env, data.items, {
    isThisDeployment: page.source === (await getOrCreateDeploymentId(env.DB)),
  });
  const decrypted = page.keyCheck && (await decryptValue(env, page.keyCheck, KEY_CHECK).catch(() => undefined));
  return { added: addedCount, opensSecrets: decrypted !== undefined };
}
