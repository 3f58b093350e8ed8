import { getErrorMessage } from "../../primitives/errors.ts";
import type { CallerInput, HistoryEntry } from "../history.ts";
import { buildClassifierPrompt, type ClassifierPrompt, needsDirector } from "./classifier-prompt.ts";
import { parseClassifierResponse } from "./classifier-response.ts";
import { decideByRules } from "./nlu/decide.ts";
import type { Decision, DecisionRequest, DecisionSource } from "./types.ts";

/** Evaluates `prompt` against the conversation that the classifier was created with. */
export type Classifier = (prompt: ClassifierPrompt, signal: AbortSignal) => Promise<unknown>;

export interface DirectorResult {
  gate: DecisionSource;
  decision: Decision;
  /** The reason that the classifier response was discarded. */
  problem?: string;
}

/** The default classifier timeout. Short, because no audio plays while the decision is pending. */
export const DEFAULT_TIMEOUT_MS = 2_500;

/**
 * Decides with the rules, and calls `classifier` only if their result is incomplete. Never throws: on a classifier
 * error it returns the rule-based decision.
 */
export async function decideTurn(
  request: DecisionRequest,
  input: CallerInput | undefined,
  history: HistoryEntry[],
  classifier: Classifier | undefined,
): Promise<DirectorResult> {
  if (!needsDirector(request)) return { gate: "none", decision: { values: {} } };
  const { decision, complete } = decideByRules(request, input, history, { hasModel: classifier !== undefined });
  const hasText = input ? "text" in input : history.length > 0;
  if (complete || !classifier || !hasText) return { gate: "rules", decision };
  try {
    const modelDecision = parseClassifierResponse(request, await classifyWithTimeout(classifier, request), decision);
    if (modelDecision) return { gate: "model", decision: modelDecision };
    return {
      gate: "model",
      decision,
      problem: "The Director's model returned a response that does not match the decision schema",
    };
  } catch (error) {
    return { gate: "model", decision, problem: getErrorMessage(error) };
  }
}

/** Calls `classifier` with a timeout, which is enforced even if `classifier` ignores its abort signal. */
async function classifyWithTimeout(classifier: Classifier, request: DecisionRequest): Promise<unknown> {
  const { deadlineMs: timeoutMs = DEFAULT_TIMEOUT_MS } = request;
  const controller = new AbortController();
  const timeout = Promise.withResolvers<never>();
  const timer = setTimeout(() => {
    timeout.reject(new Error(`The Director's model did not respond within ${timeoutMs} ms`));
    controller.abort();
  }, timeoutMs);
  try {
    return await Promise.race([classifier(buildClassifierPrompt(request), controller.signal), timeout.promise]);
  } finally {
    clearTimeout(timer);
  }
}
