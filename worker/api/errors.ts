import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { z } from "zod";
import { isFormatVersionError } from "../graph/format.ts";
import type { Issue } from "../graph/issue.ts";
import { formatErrorForLog } from "../primitives/errors.ts";
import { ServiceError, type ServiceErrorCode } from "../services/errors.ts";
import type { ErrorBody } from "./schemas/error.ts";

const MAX_REPORTED_ISSUES = 5;

const SERVICE_ERROR_STATUSES: Record<ServiceErrorCode, ContentfulStatusCode> = {
  "bad-input": 400,
  malformed: 400,
  "unknown-number": 400,
  "unknown-start": 400,
  "wrong-kind": 400,
  "not-found": 404,
  conflict: 409,
  disabled: 409,
  "key-reused": 409,
  "no-secret-key": 409,
  "not-configured": 409,
  "not-voice": 409,
  "stale-revision": 409,
  "too-large": 413,
  "too-many-files": 413,
  invalid: 422,
  "carrier-refused": 502,
};

/** An error of the HTTP layer, which `handleError` serializes as `{error: {code, message, issues?}}`. */
export class ApiError extends Error {
  readonly status: ContentfulStatusCode;
  readonly code: string;
  readonly issues: Issue[] | undefined;

  constructor(status: ContentfulStatusCode, code: string, message: string, issues?: Issue[]) {
    super(message);
    this.status = status;
    this.code = code;
    this.issues = issues;
  }
}

function isGraphSizeIssue({ code, path }: z.core.$ZodIssue): boolean {
  return code === "too_big" && (path.at(-1) === "nodes" || path.at(-1) === "edges");
}

/** Returns a 400 with each issue's path and message, or a 413 for a document with too many nodes or edges. */
export function createValidationError(error: z.ZodError): ApiError {
  const sizeIssue = error.issues.find(isGraphSizeIssue);
  if (sizeIssue) return new ApiError(413, "too-large", `${sizeIssue.message}.`);
  const messages = error.issues.slice(0, MAX_REPORTED_ISSUES).map(({ path, message }) => {
    const formattedPath = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`)).join("");
    return formattedPath ? `${formattedPath.replace(/^\./, "")}: ${message}` : message;
  });
  const omittedCount = error.issues.length - messages.length;
  return new ApiError(
    400,
    "malformed",
    [...messages, ...(omittedCount ? [`and ${omittedCount} more`] : [])].join("; "),
  );
}

function toApiError(error: Error): ApiError {
  if (error instanceof ApiError) return error;
  if (error instanceof ServiceError) {
    return new ApiError(SERVICE_ERROR_STATUSES[error.code], error.code, error.message, error.issues);
  }
  if (isFormatVersionError(error)) return new ApiError(409, "newer-format", error.message);
  if (error instanceof HTTPException && error.status === 415) {
    return new ApiError(400, "malformed", "Send the body as JSON, with the header Content-Type: application/json.");
  }
  if (error instanceof HTTPException && error.status < 500)
    return new ApiError(error.status, "malformed", error.message);
  console.error(formatErrorForLog(error));
  return new ApiError(500, "internal", "Internal server error. See the Worker's log for the cause.");
}

export function handleError(error: Error, c: Context): Response {
  const { status, code, message, issues } = toApiError(error);
  return c.json({ error: { code, message, issues } } satisfies ErrorBody, status);
}
