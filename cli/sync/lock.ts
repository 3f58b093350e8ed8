import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { z } from "zod";
import { isJsonObject } from "../../worker/graph/json.ts";
import { computeSha256 } from "../../worker/primitives/crypto.ts";
import { formatJsonFile, parseWorkflow, WORKFLOW_FIELDS, type WorkflowFile } from "../workflow-file.ts";

const MAX_COMMIT_COUNT = 50;

const lockEntrySchema = z.object({ id: z.string(), digests: z.partialRecord(z.enum(WORKFLOW_FIELDS), z.string()) });

/** The file's workflow id on one server, and the digest of each field at the last sync. */
export type LockEntry = z.infer<typeof lockEntrySchema>;
export type Digests = LockEntry["digests"];
export type WorkflowField = (typeof WORKFLOW_FIELDS)[number];

function sortObjectKeys(_key: string, value: unknown): unknown {
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([left], [right]) => (left < right ? -1 : 1)));
}

/** Hashes each field that is defined. Digests are independent of key order and whitespace. */
export function computeDigests(content: WorkflowFile): Digests {
  const hashField = (field: WorkflowField): string =>
    computeSha256(JSON.stringify(content[field], sortObjectKeys)).slice(0, 32);
  return Object.fromEntries(
    WORKFLOW_FIELDS.filter((field) => content[field] !== undefined).map((field) => [field, hashField(field)]),
  );
}

/** Returns the fields that are present on both sides with different digests. */
export function findDifferingFields(left: Digests, right: Digests): WorkflowField[] {
  return WORKFLOW_FIELDS.filter((field) => left[field] && right[field] && left[field] !== right[field]);
}

/** Returns the lock entries, keyed by server origin. */
export function readLockFile(file: string): Record<string, LockEntry> {
  const path = `${file}.lock`;
  if (!existsSync(path)) return {};
  try {
    return z.record(z.string(), lockEntrySchema).parse(JSON.parse(new TextDecoder().decode(readFileSync(path))));
  } catch {
    throw new Error(`${path} is not a valid lock file. Restore it, or delete it and specify the workflow.`);
  }
}

export function writeLockEntry(file: string, origin: string, entry: LockEntry): void {
  writeFileSync(`${file}.lock`, formatJsonFile({ ...readLockFile(file), [origin]: entry }));
}

/**
 * Returns the digests of the file's recent commits. CI does not commit the lock file, so the server's copy may match
 * one of them.
 */
export function readCommittedDigests(file: string): Digests[] {
  const runGit = (...args: string[]): Buffer =>
    execFileSync("git", args, { cwd: dirname(file), stdio: "pipe", timeout: 10_000, maxBuffer: 2 ** 26 });
  const readOrEmpty = <Item>(read: () => Item[]): Item[] => {
    try {
      return read();
    } catch {
      return [];
    }
  };
  const path = `./${basename(file)}`;
  const commits = readOrEmpty(
    () => runGit("log", `-${MAX_COMMIT_COUNT}`, "--format=%H", "--", path).toString().match(/\w+/g) ?? [],
  );
  return commits.flatMap((commit) =>
    readOrEmpty(() => [computeDigests(parseWorkflow(runGit("show", `${commit}:${path}`)))]),
  );
}
