export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Formats an error and its causes for logging. Strips a failed query's parameters, which can contain a transcript or a
 * password hash.
 */
export function formatErrorForLog(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const [query, values] = error.message.split("\nparams: ");
  const causes = error instanceof AggregateError ? error.errors : error.cause ? [error.cause] : [];
  const description = values === undefined ? (error.stack ?? error.message) : query;
  return [description, ...causes.map(formatErrorForLog)].join("\nCaused by: ");
}
