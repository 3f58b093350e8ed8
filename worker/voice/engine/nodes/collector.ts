import { createErrorIssue } from "../../../graph/checks/sources.ts";
import { isSameValue } from "../../../graph/value.ts";
import type { Decision } from "../../director/types.ts";
import type { NodeOf } from "../../document.ts";
import { CONFIRMED_BY_DEFAULT } from "../../variable.ts";
import type { Flow } from "../flow.ts";
import type { NodeRuntime } from "../node-execution.ts";
import type { Visit } from "../state.ts";
import { createFailureTransition, type Transition } from "../step-context.ts";
import type { CollectionResult, NodeBehavior, NodeDefinition } from "./types.ts";

type Collector = NodeOf<"collector">;

const DEFAULT_MAX_ATTEMPTS = 3;

export const collectorDefinition: NodeDefinition<Collector> = {
  describe: ({ variable, prompt, firstMessage }) => ({
    mode: "waiting",
    canFail: true,
    extracted: variable ? [variable] : [],
    noModelAdvice: prompt && !firstMessage ? "set its first message" : undefined,
  }),
  validate: ({ variable }, location) =>
    variable
      ? []
      : [createErrorIssue(location, "unconfigured-collector", `Choose the variable that ${location.name} collects.`)],
};

export const collectorBehavior: NodeBehavior<Collector> = {
  acceptsInput: true,
  collection: { requiresReadBack, collectValue, recordAttempt },
  getMessage: (node) => node.firstMessage,
};

function requiresReadBack({ confirm, variable = "" }: Collector, flow: Flow): boolean {
  return confirm ?? CONFIRMED_BY_DEFAULT.has(flow.variables.get(variable)?.type);
}

function collectValue(
  node: Collector,
  runtime: NodeRuntime,
  { values, confirmed, edgeId }: Decision,
): CollectionResult {
  const { flow, state } = runtime.context;
  const name = node.variable ?? "";
  const extractedValue = runtime.getExtractedValue(values, name);
  const { readBack, accepted } = state.visit;
  const updateVisit = (change: Partial<Visit>): void => {
    state.visit = { ...state.visit, ...change };
  };
  const candidate = extractedValue === undefined ? undefined : { value: extractedValue, ...(edgeId && { edgeId }) };
  const acceptValue = (entry: NonNullable<Visit["readBack"]>): CollectionResult => {
    runtime.storeValue(name, entry.value);
    updateVisit({ accepted: true });
    return { result: "accepted", edgeId: entry.edgeId ?? edgeId };
  };

  if (!requiresReadBack(node, flow)) {
    if (candidate) return acceptValue(candidate);
  } else if (readBack && confirmed && (!candidate || isSameValue(candidate.value, readBack.value))) {
    return acceptValue(readBack);
  } else if (candidate || (readBack && confirmed === false)) {
    // A new value in response to a read-back is a rejection, with or without "no". With `confirmed` true ("Yes, but…"),
    // it is only an amendment.
    const isRejection = readBack !== undefined && confirmed !== true;
    updateVisit({ readBack: candidate, accepted: false, ...(isRejection && { wasRejected: true }) });
    return { result: isRejection ? "failed" : "pending" };
  }
  // The value may have been accepted in the turn that a global interrupted.
  return accepted ? { result: "accepted", edgeId } : { result: "failed" };
}

function recordAttempt(node: Collector, runtime: NodeRuntime, { result }: CollectionResult): Transition | undefined {
  const { state } = runtime.context;
  if (result === "accepted") state.visit = { ...state.visit, accepted: false, readBack: undefined };
  if (result !== "failed") return undefined;
  const failureCount = state.visit.failedAttemptCount + 1;
  state.visit = { ...state.visit, failedAttemptCount: failureCount };
  if (failureCount < (node.maxAttempts ?? DEFAULT_MAX_ATTEMPTS)) return undefined;
  const message = `No value for ${node.variable} was accepted in ${failureCount} attempts`;
  return createFailureTransition("max-attempts", message);
}
