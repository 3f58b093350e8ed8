import type { JsonObject } from "../../graph/json.ts";
import type { Decision, DecisionRequest } from "../director/types.ts";
import type { Flow } from "../engine/flow.ts";
import type { GeneratedLine } from "../engine/types.ts";
import type { CallerInput, HistoryEntry } from "../history.ts";
import { type ClassifierFactory, decideLive } from "./replay-model-driver.ts";
import type { TurnResult } from "./result.ts";
import type { RecordedReply, ScenarioConfig, ScenarioStep, ScenarioTurn } from "./scenario.ts";
import { type ModelDriver, ScenarioRunner } from "./scenario-runner.ts";
import { snapshotScenario } from "./snapshot.ts";

export interface ScenarioModels {
  /** The name of a required environment variable that is unset. */
  missingSetting?: string;
  createClassifier: ClassifierFactory;
  generateReply(
    line: Pick<GeneratedLine, "instructions" | "tools">,
    history: HistoryEntry[],
  ): Promise<Omit<RecordedReply, "node">>;
}

/** Runs an unscripted call with live models and mocked tools, and records each decision and reply. */
export class LiveModelDriver implements ModelDriver {
  readonly runner: ScenarioRunner;
  readonly #flow: Flow;
  readonly #models: ScenarioModels;
  readonly #config: ScenarioConfig & { now: string };
  readonly #opening: ScenarioStep = {};
  readonly #turns: ScenarioTurn[] = [];

  constructor(flow: Flow, config: ScenarioConfig & { now: string }, models: ScenarioModels) {
    this.#flow = flow;
    this.#models = models;
    this.#config = { ...config, model: models.missingSetting ? false : undefined };
    this.runner = new ScenarioRunner(flow, this.#config, this, 0);
  }

  async start(inputs: JsonObject): Promise<TurnResult> {
    await this.runner.start(inputs);
    return this.runner.currentTurn;
  }

  async runTurn(input: CallerInput): Promise<TurnResult> {
    this.#turns.push({ ...input });
    await this.runner.runTurn(input);
    return this.runner.currentTurn;
  }

  /** Snapshots the turns so far as a scenario. */
  asScenario(name: string): ReturnType<typeof snapshotScenario> {
    return snapshotScenario(this.#flow, {
      format: 1,
      name,
      ...this.#config,
      opening: this.#opening,
      turns: this.#turns,
    });
  }

  async decide(request: DecisionRequest, input: CallerInput | undefined, history: HistoryEntry[]): Promise<Decision> {
    const decision = await decideLive(this.#models.createClassifier, request, input, history);
    const step = this.#turns.at(-1) ?? this.#opening;
    step.answers = [...(step.answers ?? []), { node: request.nodeId, ...decision, ...(!input && { internal: true }) }];
    return decision;
  }

  async reply(line: GeneratedLine, history: HistoryEntry[]): Promise<RecordedReply> {
    const reply = { node: line.nodeId, ...(await this.#models.generateReply(line, history)) };
    const step = this.#turns.at(-1) ?? this.#opening;
    step.replies = [...(step.replies ?? []), reply];
    return reply;
  }
}
