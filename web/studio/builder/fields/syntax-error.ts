import { SourceError } from "../../../../worker/graph/source-error.ts";

/** Returns the position and message of the `SourceError` that `parse(text)` throws, if any. */
export function getSyntaxError(text: string | undefined, parse: (text: string) => unknown): string | undefined {
  try {
    if (text) parse(text);
    return undefined;
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    return `At position ${error.position}: ${error.message}.`;
  }
}
