import { isSameValue } from "../../graph/value.ts";
import { needsDirector } from "../director/classifier-prompt.ts";
import type { Decision, DecisionRequest } from "../director/types.ts";
import type { Flow } from "../engine/flow.ts";
import type { GeneratedLine } from "../engine/types.ts";
import type { CallerInput, HistoryEntry } from "../history.ts";
import { snapshotExpectations } from "./expectations.ts";
import { hashDecisionRequest } from "./fingerprint.ts";
import { getToolNames, ReplayModelDriver, toDecision } from "./replay-model-driver.ts";
import type { Difference, TurnResult } from "./result.ts";
import { executeScenario } from "./run.ts";
import type { RecordedDecision, RecordedReply, Scenario, ScenarioStep } from "./scenario.ts";

/** Adds a request fingerprint to each recorded decision and reply. Drops decisions that the rules reproduce. */
class SnapshotModelDriver extends ReplayModelDriver {
  #step: ScenarioStep = {};

  override loadStep(step: ScenarioStep): void {
    super.loadStep(step);
    this.#step = step;
    delete step.answers;
  }

  override decide(
    request: DecisionRequest,
    input: CallerInput | undefined,
    history: HistoryEntry[],
  ): Promise<Decision> | Decision {
    const recordedDecision = this.takeRecordedDecision(request);
    if (!recordedDecision || !needsDirector(request)) return super.decide(request, input, history);
    const decision = toDecision(recordedDecision);
    const ruleDecision = this.tryRules(request, input, history);
    if (ruleDecision && isSameValue({ ...toDecision(ruleDecision) }, { ...decision })) return decision;
    const fingerprinted: RecordedDecision = {
      ...recordedDecision,
      question: hashDecisionRequest(request, input, history),
    };
    this.#step.answers = [...(this.#step.answers ?? []), fingerprinted];
    return decision;
  }

  override reply(line: GeneratedLine): RecordedReply | undefined {
    const reply = super.reply(line);
    return reply && Object.assign(reply, { offered: getToolNames(line) });
  }
}

/**
 * Completes a recorded call's scenario by running it on the original `flow`: fingerprints each decision and response,
 * and snapshots the results as expectations.
 */
export async function snapshotScenario(
  flow: Flow,
  draft: Scenario & { now: string },
): Promise<{ scenario: Scenario; turns: TurnResult[]; stop?: Difference }> {
  const scenario = structuredClone({ opening: {}, ...draft });
  const { runner, stop } = await executeScenario(flow, scenario, new SnapshotModelDriver(scenario.model !== false), 0);
  const { mocks, turns } = runner;
  for (const toolMocks of Object.values(scenario.tools ?? {})) {
    if (Array.isArray(toolMocks)) for (const mock of toolMocks) mock.request ??= mocks.requestHashes.get(mock);
  }
  if (!stop) return { scenario: snapshotExpectations(scenario, turns), turns };
  // Retains the unfinished turn, without expectations.
  const finished = stop.turn > 0 ? snapshotExpectations(scenario, turns.slice(0, stop.turn)) : scenario;
  const remainingTurns = scenario.turns.slice(finished.turns.length);
  return { scenario: { ...finished, turns: [...finished.turns, ...remainingTurns], expect: undefined }, turns, stop };
}
