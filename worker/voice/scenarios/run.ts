import type { Flow } from "../engine/flow.ts";
import { validateFlowInputs } from "../engine/inputs.ts";
import { comparePath, compareTurns, type TurnRange } from "./compare.ts";
import { type ClassifierFactory, ReplayModelDriver } from "./replay-model-driver.ts";
import { type Difference, InconclusiveError, type ScenarioResult, type TurnResult } from "./result.ts";
import type { Scenario } from "./scenario.ts";
import { ScenarioRunner } from "./scenario-runner.ts";

export interface RunOptions {
  /** The timestamp used when the scenario has no `now`. */
  now: number;
  /** Uses a live classifier instead of the recorded decisions. */
  live?: ClassifierFactory;
}

export interface ScenarioExecution {
  runner: ScenarioRunner;
  /** The reason that the run stopped before its last turn. */
  stop?: Difference;
}

export async function runScenario(flow: Flow, scenario: Scenario, { now, live }: RunOptions): Promise<ScenarioResult> {
  const { runner, stop } = await executeScenario(
    flow,
    scenario,
    new ReplayModelDriver(scenario.model !== false, live),
    now,
  );
  const differences = findDifferences(flow, scenario, runner.turns, stop);
  const hasFailed = differences.some(({ kind }) => kind !== "unsettled");
  const status = hasFailed ? "failed" : differences.length > 0 ? "unsettled" : "passed";
  return { name: scenario.name, status, differences, turns: runner.turns };
}

/** Runs a scenario until it ends or stops, without checking its expectations. */
export async function executeScenario(
  flow: Flow,
  scenario: Scenario,
  modelDriver: ReplayModelDriver,
  now: number,
): Promise<ScenarioExecution> {
  const runner = new ScenarioRunner(flow, scenario, modelDriver, now);
  const startedAt = scenario.now ? Date.parse(scenario.now) : now;
  const inputs = validateFlowInputs(flow, scenario.variables ?? {}, startedAt);
  if ("error" in inputs) return { runner, stop: { turn: 0, kind: "input", message: inputs.error } };
  try {
    modelDriver.loadStep(scenario.opening ?? {});
    await runner.start(inputs.variables);
    for (const reply of modelDriver.unusedReplies) await runner.runToolCalls(reply);
    for (const turn of scenario.turns) {
      if (!runner.isAwaitingInput && turn.event !== "failed")
        return { runner, stop: createEarlyEndDifference(runner.turns) };
      modelDriver.loadStep(turn);
      await runner.runTurn(turn);
      for (const reply of modelDriver.unusedReplies) await runner.runToolCalls(reply);
    }
    return { runner };
  } catch (error) {
    if (!(error instanceof InconclusiveError)) throw error;
    const { turns, currentTurn } = runner;
    return {
      runner,
      stop: { turn: turns.length - 1, kind: "unsettled", message: error.message, nodeId: currentTurn.node },
    };
  }
}

function createEarlyEndDifference(turns: TurnResult[]): Difference {
  const { node, outcome, notices } = turns.at(-1) as TurnResult;
  const message = [
    `The call ended with outcome ${outcome ?? "abandoned"} before turn ${turns.length}.`,
    ...notices,
  ].join(" ");
  return { turn: turns.length - 1, kind: "outcome", message, nodeId: node };
}

function findDifferences(
  flow: Flow,
  scenario: Scenario,
  turns: TurnResult[],
  stop: Difference | undefined,
): Difference[] {
  const steps = [scenario.opening, ...scenario.turns];
  const truncatedTurn = stop?.kind === "unsettled" ? stop.turn : undefined;
  const fullRange: TurnRange = { flow, turns, first: 0 };
  const turnDifferences = turns.flatMap((currentTurn, turn) => {
    const expected = steps[turn]?.expect;
    if (!expected) return [];
    const range = { flow, turns: [currentTurn], first: turn, from: turns[turn - 1]?.node };
    return turn === truncatedTurn
      ? ((expected.path && comparePath(range, expected.path, true)) ?? [])
      : compareTurns(range, expected);
  });
  const { expect } = scenario;
  const finalDifferences = stop
    ? [(expect?.path && comparePath(fullRange, expect.path, true)) ?? stop]
    : compareTurns(fullRange, expect ?? {});
  const differences = [...turnDifferences, ...finalDifferences].sort((left, right) => left.turn - right.turn);
  // Drop the differences after the first non-`line` difference, which causes them. A `line` difference does not affect
  // later turns.
  const decisiveIndex = differences.findIndex(({ kind }) => kind !== "line");
  return decisiveIndex < 0 ? differences : differences.slice(0, decisiveIndex + 1);
}
