import { isDeepStrictEqual } from "node:util";
import { needsDirector } from "../../director/classifier-prompt.ts";
import { type Classifier, type DirectorResult, decideTurn } from "../../director/decide-turn.ts";
import { decideByRules } from "../../director/nlu/decide.ts";
import { buildTurnDecisionRequest } from "../../engine/decision-request.ts";
import type { Flow } from "../../engine/flow.ts";
import type { StepResult } from "../../engine/state.ts";
import { stepEngine } from "../../engine/step.ts";
import type { EngineEnvironment, Line } from "../../engine/types.ts";
import type { CallerInput, HistoryEntry } from "../../history.ts";
import type { SpeechQueue } from "../output/speech-queue.ts";
import type { Checkpoint } from "../storage/checkpoint.ts";
import { getInputText } from "../storage/log-writer.ts";

/** A user turn that is routed but not applied. Discarding it has no effect on the call. */
export interface TurnPlan extends DirectorResult {
  input: CallerInput;
  entry: HistoryEntry;
  /** Whether the turn ended before the node's question had played. */
  isEarly: boolean;
  step: StepResult;
}

export interface PlanContext {
  flow: Flow;
  getEnvironment(): EngineEnvironment;
  createClassifier(messages: HistoryEntry[]): Classifier | undefined;
}

interface PlanSource {
  options: PlanContext;
  checkpoint: Checkpoint;
  speechQueue: SpeechQueue;
}

export async function planTurn(
  { options, checkpoint, speechQueue }: PlanSource,
  input: CallerInput,
  createClassifier = options.createClassifier,
): Promise<TurnPlan> {
  const { flow, getEnvironment } = options;
  const { state, history } = checkpoint;
  const environment = getEnvironment();
  const entry: HistoryEntry = { role: "caller", text: getInputText(input) };
  const isEarly = speechQueue.hasUnplayedPrompt;
  const request = buildTurnDecisionRequest(flow, state, environment);
  const result = await decideTurn(request, input, history, createClassifier([...history, entry]));
  const nextStep = stepEngine(
    flow,
    state,
    { type: "turn", input, decision: result.decision, early: isEarly },
    environment,
  );
  return { ...result, input, entry, isEarly, step: nextStep };
}

export function getFirstLine(plan: TurnPlan): Line | undefined {
  return plan.step.effects.find((effect) => effect.type === "say")?.line;
}

/** Whether rule-based routing of `text` produces the same state and the same fixed reply as `plan`. */
export function hasSameOutcome(
  { flow, getEnvironment }: PlanContext,
  { state, history }: Checkpoint,
  plan: TurnPlan,
  text: string,
): boolean {
  if (getFirstLine(plan)?.kind === "generated") return false;
  const environment = getEnvironment();
  const request = buildTurnDecisionRequest(flow, state, environment);
  const { decision, complete } = needsDirector(request)
    ? decideByRules(request, { text }, history, { hasModel: true })
    : { decision: { values: {} }, complete: true };
  const next = stepEngine(flow, state, { type: "turn", input: { text }, decision, early: plan.isEarly }, environment);
  return complete && isDeepStrictEqual(next.state, plan.step.state);
}
