import type { Issue } from "../graph/issue.ts";

const MEGABYTE = 1024 * 1024;

export type ServiceErrorCode =
  | "bad-input"
  | "carrier-refused"
  | "conflict"
  | "disabled"
  | "invalid"
  | "key-reused"
  | "malformed"
  | "no-secret-key"
  | "not-configured"
  | "not-found"
  | "not-voice"
  | "stale-revision"
  | "too-large"
  | "too-many-files"
  | "unknown-number"
  | "unknown-start"
  | "wrong-kind";

/** An expected failure of a service. `code` and `message` are public, and `api/errors.ts` maps `code` to a status. */
export class ServiceError extends Error {
  readonly code: ServiceErrorCode;
  readonly issues: Issue[] | undefined;

  constructor(code: ServiceErrorCode, message: string, issues?: Issue[]) {
    super(message);
    this.code = code;
    this.issues = issues;
  }
}

export function createNotFoundError(resourceType: string, id: string | number): ServiceError {
  return new ServiceError("not-found", `The ${resourceType} ${JSON.stringify(id)} was not found.`);
}

export function createTooLargeError(label: string, maxBytes: number): ServiceError {
  const limit = maxBytes < MEGABYTE ? `${maxBytes / 1024} KB` : `${Number((maxBytes / MEGABYTE).toFixed(2))} MB`;
  return new ServiceError("too-large", `${label} exceeds the size limit of ${limit}.`);
}
