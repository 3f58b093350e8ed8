import { SourceError } from "./source-error.ts";
import type { ToolFailure } from "./tool.ts";

/** Thrown while building or sending a tool request. `toToolFailure` converts it to a `ToolFailure`. */
export class RequestBuildError extends Error {
  reason: string;

  constructor(reason: string, message: string) {
    super(message);
    this.reason = reason;
  }
}

/** Converts a `RequestBuildError` or `SourceError` to a `ToolFailure`. Rethrows any other error. */
export function toToolFailure(error: unknown): ToolFailure {
  if (error instanceof RequestBuildError) return { ok: false, reason: error.reason, message: error.message };
  if (error instanceof SourceError) return { ok: false, reason: "bad-template", message: error.message };
  throw error;
}
