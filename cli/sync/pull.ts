import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import type { Server } from "../api-client.ts";
import { ConflictError } from "../errors.ts";
import { formatJsonFile, readWorkflow } from "../workflow-file.ts";
import { computeDigests, findDifferingFields, readLockFile, writeLockEntry } from "./lock.ts";
import { fetchWorkflowContent, findWorkflow } from "./remote.ts";

export interface PullResult {
  file: string;
  id: string;
  name: string;
  revision: number;
  scenarios: number;
}

/** Downloads a workflow to a file. `target` is a workflow id or name, or a previously pulled or pushed file. */
export async function pullWorkflow(
  server: Server,
  target: string,
  { output, force }: { output?: string; force?: boolean },
): Promise<PullResult> {
  const targetEntry = readLockFile(target)[server.origin];
  const workflow = await findWorkflow(server, targetEntry?.id ?? target);
  const { id, name, revision } = workflow;
  const file = output ?? (targetEntry ? target : buildFileName(name));
  const content = await fetchWorkflowContent(server, workflow);
  const remoteDigests = computeDigests(content);
  const lockEntry = readLockFile(file)[server.origin];
  if (existsSync(file) && !force) {
    const localDigests = computeDigests(await readWorkflow(file));
    const editedFields = findDifferingFields(localDigests, remoteDigests).filter(
      (field) => lockEntry?.id !== id || lockEntry.digests[field] !== localDigests[field],
    );
    if (editedFields.length > 0) {
      throw new ConflictError(
        `${file} has changes to its ${editedFields.join(" and ")} that were not pushed. Push them, or add --force to discard them.`,
      );
    }
  }
  await writeFile(file, formatJsonFile(content));
  writeLockEntry(file, server.origin, { id, digests: remoteDigests });
  return { file, id, name, revision, scenarios: content.scenarios?.length ?? 0 };
}

function buildFileName(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["workflow"];
  return `${[...words.join("-")].slice(0, 60).join("")}.json`;
}
