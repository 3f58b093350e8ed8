import { basename, extname } from "node:path";
import type { Workflow } from "../../worker/api/schemas/workflow.ts";
import { validateDocument } from "../../worker/services/documents.ts";
import { assertScenarioLimits } from "../../worker/services/scenarios.ts";
import { ApiResponseError, requestApi, type Server } from "../api-client.ts";
import { ConflictError } from "../errors.ts";
import { readWorkflow, type WorkflowFile } from "../workflow-file.ts";
import {
  computeDigests,
  findDifferingFields,
  readCommittedDigests,
  readLockFile,
  type WorkflowField,
  writeLockEntry,
} from "./lock.ts";
import { buildWorkflowPath, fetchWorkflowContent, findWorkflow, findWorkflowsByName } from "./remote.ts";

export interface PushOptions {
  workflow?: string;
  publish?: boolean;
  force?: boolean;
}

export interface PushResult extends Pick<Workflow, "id" | "name" | "revision" | "publishedVersion"> {
  created: boolean;
  changed: WorkflowField[];
  published: boolean;
}

export async function pushWorkflow(server: Server, file: string, options: PushOptions): Promise<PushResult> {
  const content = await readWorkflow(file);
  const { scenarios, ...fields } = content;
  assertScenarioLimits(scenarios ?? []);
  const errors = options.publish ? validateDocument(content.draft).filter(({ severity }) => severity === "error") : [];
  if (errors.length > 0)
    throw new ApiResponseError(422, "Push aborted: a draft with validation errors cannot be published.", errors);

  const name = content.name ?? basename(file, extname(file));
  const lockEntry = readLockFile(file)[server.origin];
  const idOrName =
    options.workflow ?? lockEntry?.id ?? ((await findWorkflowsByName(server, name)).length > 0 ? name : undefined);
  let workflow: Workflow = await (idOrName
    ? findWorkflow(server, idOrName)
    : requestApi<Workflow>(server, "POST", "/workflows", { ...fields, name }));
  const { id } = workflow;
  const path = buildWorkflowPath(id);
  const changed = await findFieldsToPush(server, file, content, workflow, options.force || !idOrName);

  // Each write sends the compared `revision`, so a concurrent save causes a conflict instead of being overwritten.
  const writeAtRevision = (method: string, requestPath: string, body: object): Promise<Workflow> =>
    requestApi<Workflow>(server, method, requestPath, { ...body, revision: workflow.revision }).catch((error) => {
      throw error instanceof ApiResponseError && error.status === 409 ? new ConflictError(error.message) : error;
    });
  if (changed.some((field) => field !== "scenarios")) workflow = await writeAtRevision("PATCH", path, fields);
  if (changed.includes("scenarios")) await requestApi(server, "PUT", `${path}/scenarios`, { scenarios });
  writeLockEntry(file, server.origin, { id, digests: computeDigests(content) });
  const published = Boolean(options.publish) && (workflow.draftDiffers || !workflow.enabled);
  if (published) workflow = await writeAtRevision("POST", `${path}/publish`, {});
  const { revision, publishedVersion } = workflow;
  return { id, name: workflow.name, revision, publishedVersion, created: !idOrName, changed, published };
}

/**
 * Returns the fields to upload. A field may be overwritten only if the server's value matches a previous version of
 * this file.
 */
async function findFieldsToPush(
  server: Server,
  file: string,
  content: WorkflowFile,
  workflow: Workflow,
  force: boolean,
): Promise<WorkflowField[]> {
  const remoteContent = await fetchWorkflowContent(server, workflow);
  const remoteDigests = computeDigests(remoteContent);
  const changed = findDifferingFields(computeDigests(content), remoteDigests);
  if (force) return changed;
  const lockEntry = readLockFile(file)[server.origin];
  const isEmptyField = (field: WorkflowField): boolean => Object.keys(remoteContent[field] ?? {}).length === 0;
  const syncedDigests = lockEntry?.id === workflow.id ? lockEntry.digests : {};
  const divergedFields = changed.filter(
    (field) => syncedDigests[field] !== remoteDigests[field] && (syncedDigests[field] || !isEmptyField(field)),
  );
  const commits = divergedFields.length > 0 ? readCommittedDigests(file) : [];
  const conflictingFields = divergedFields.filter(
    (field) => !commits.some((digests) => digests[field] === remoteDigests[field]),
  );
  if (conflictingFields.length === 0) return changed;
  throw new ConflictError(
    `"${workflow.name}" has changes to its ${conflictingFields.join(" and ")} that ${file} does not have. ` +
      `See them with: callsheet pull ${workflow.id} -o theirs.json. Add --force to overwrite them.`,
  );
}
