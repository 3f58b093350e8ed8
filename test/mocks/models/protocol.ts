import type { IncomingHttpHeaders } from "node:http";

/** Provider-independent model output. */
export type ModelOutput = { text: string; thinking?: string; calls: { id: string; name: string; input: string }[] };

/** One history entry, reduced to the tool call ids that `isPaired` checks. */
export type HistoryStep = { calls: string[] } | { result: string };

/** One provider's protocol. */
export interface ProviderProtocol {
  path: RegExp;
  getApiKey(headers: IncomingHttpHeaders): string | undefined;
  getToolNames(body: any): string[];
  getSteps(body: any): HistoryStep[];
  /** Returns the error message if `body` violates a provider-specific rule. */
  getRequestError?(body: any): string | undefined;
  buildEvents(output: ModelOutput): object[];
  /** Builds the non-streaming response body. */
  buildResponse?(output: ModelOutput): object;
  buildError(status: number, message: string): object;
}

export const getBearerToken = (headers: IncomingHttpHeaders) => headers.authorization?.replace("Bearer ", "");

/** Splits `text` into one stream chunk per word. */
export const splitIntoChunks = (text: string) => text.match(/\s*\S+\s*/g) ?? [];

/** Whether each tool call is immediately followed by its result, as every provider requires. */
export function isPaired(steps: HistoryStep[]): boolean {
  let pendingCallIds: string[] = [];
  for (const step of steps) {
    if ("calls" in step) {
      if (pendingCallIds.length > 0) return false;
      pendingCallIds = [...step.calls];
    } else if (pendingCallIds.includes(step.result)) pendingCallIds.splice(pendingCallIds.indexOf(step.result), 1);
    else return false;
  }
  return pendingCallIds.length === 0;
}
