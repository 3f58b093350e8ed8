import { ApiResponseError } from "./api-client.ts";
import { formatIssues, formatJsonLine, stripControlCharacters } from "./format.ts";
import { EXIT_INPUT_ERROR } from "./read-input.ts";

/** The exit code when the command would overwrite changes made elsewhere. */
const EXIT_CONFLICT = 3;

export class ConflictError extends Error {}

/** Runs `action`, and converts a thrown error to a message and an exit code. */
export async function runWithErrorReporting(json: boolean | undefined, action: () => Promise<void>): Promise<void> {
  try {
    await action();
  } catch (error) {
    const { message } = error as Error;
    const { status, issues } = error instanceof ApiResponseError ? error : { status: undefined, issues: [] };
    if (json) console.log(formatJsonLine({ error: { message, ...(issues.length > 0 && { issues }) } }));
    else console.error([...formatIssues("draft", issues), `callsheet: ${stripControlCharacters(message)}`].join("\n"));
    process.exitCode = error instanceof ConflictError ? EXIT_CONFLICT : status === 422 ? 1 : EXIT_INPUT_ERROR;
  }
}
