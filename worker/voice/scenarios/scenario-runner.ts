import type { JsonObject } from "../../graph/json.ts";
import type { ToolInvocation, ToolResult } from "../../graph/tool.ts";
import { toHistoryEntry } from "../call/session/tool-executor.ts";
import type { Decision, DecisionRequest } from "../director/types.ts";
import { buildTurnDecisionRequest } from "../engine/decision-request.ts";
import { type AsyncEffect, dispatchEffect, groupEffects } from "../engine/effects.ts";
import type { Flow } from "../engine/flow.ts";
import { buildScope } from "../engine/scope.ts";
import { type CallState, createInitialState, type StepResult } from "../engine/state.ts";
import { startCall, stepEngine } from "../engine/step.ts";
import type { Trace } from "../engine/trace.ts";
import type { EngineEnvironment, EngineEvent, GeneratedLine } from "../engine/types.ts";
import type { CallerInput, HistoryEntry } from "../history.ts";
import { Mocks } from "./mocks.ts";
import { InconclusiveError, type TurnResult } from "./result.ts";
import type { RecordedReply, ScenarioConfig, ScenarioTurn } from "./scenario.ts";

/** Supplies the model decisions and replies for a scenario run. */
export interface ModelDriver {
  decide(
    request: DecisionRequest,
    input: CallerInput | undefined,
    history: HistoryEntry[],
  ): Promise<Decision> | Decision;
  reply(line: GeneratedLine, history: HistoryEntry[]): Promise<RecordedReply> | RecordedReply | undefined;
}

/** Runs a call on the production engine, without audio or side effects. */
export class ScenarioRunner {
  /** The result of each turn. The last entry is partial if the run was inconclusive. */
  readonly turns: TurnResult[] = [];
  readonly history: HistoryEntry[] = [];
  readonly mocks: Mocks;
  readonly #flow: Flow;
  readonly #modelDriver: ModelDriver;
  readonly #environment: EngineEnvironment;
  readonly #lastLines = new Map<string, GeneratedLine>();
  #state: CallState = createInitialState("", {});

  /** `now` is the clock value used when `config.now` is unset. */
  constructor(flow: Flow, config: ScenarioConfig, modelDriver: ModelDriver, now: number) {
    this.#flow = flow;
    this.#modelDriver = modelDriver;
    this.mocks = new Mocks(config);
    this.#environment = {
      now: config.now ? Date.parse(config.now) : now,
      call: { id: "scenario", channel: "text", ...config.call },
      missingSetting: config.model === false ? "a model's key" : undefined,
    };
  }

  get isAwaitingInput(): boolean {
    return this.#state.phase === "caller";
  }

  get currentTurn(): TurnResult {
    return this.turns.at(-1) as TurnResult;
  }

  start(inputs: JsonObject): Promise<void> {
    this.#beginTurn();
    return this.#applyStepResult(startCall(this.#flow, inputs, this.#environment));
  }

  async runTurn({ text, digits, event, early, now }: ScenarioTurn): Promise<void> {
    this.#beginTurn();
    if (now) this.#environment.now = Date.parse(now);
    if (event)
      return this.#dispatchEvent(event === "failed" ? { type: event, message: "The call failed" } : { type: event });
    const input = digits === undefined ? { text: text ?? "" } : { digits };
    const request = buildTurnDecisionRequest(this.#flow, this.#state, this.#environment);
    const decision = await this.#modelDriver.decide(request, input, this.history);
    this.history.push({ role: "caller", text: digits ?? text ?? "" });
    return this.#dispatchEvent({ type: "turn", input, decision, early });
  }

  /** Runs the model's tool calls for the node's last generated line, which may belong to an earlier turn. */
  async runToolCalls({ node, calls }: RecordedReply): Promise<void> {
    const line = this.#lastLines.get(node);
    if (!calls || !line) return;
    const scope = buildScope(this.#flow, this.#state, this.#environment);
    const results = calls.map(({ tool: name, operation, args = {} }) => {
      const tool = line.tools.find((definition) => definition.name === name);
      if (!tool)
        throw new InconclusiveError(`The model called tool "${name}", which is not among the tools of node "${node}".`);
      return { tool, result: this.#runMockRequest({ tool, operation, args, scope }) };
    });
    return this.#dispatchEvent({ type: "tools-returned", line, results });
  }

  #beginTurn(): void {
    const { node, variables, outcome = null } = this.#state;
    this.turns.push({ node, path: [], edges: [], lines: [], variables, outcome, notices: [] });
  }

  #dispatchEvent(event: EngineEvent): Promise<void> {
    return this.#applyStepResult(stepEngine(this.#flow, this.#state, event, this.#environment));
  }

  async #applyStepResult({ state, effects }: StepResult): Promise<void> {
    const { currentTurn } = this;
    this.#state = state;
    Object.assign(currentTurn, { node: state.node, variables: state.variables, outcome: state.outcome ?? null });
    const { traces, lines, blockingEffect } = groupEffects(effects);
    for (const trace of traces) this.#recordTrace(trace);
    const replies: RecordedReply[] = [];
    for (const line of lines) {
      if (line.kind === "generated") this.#lastLines.set(line.nodeId, line);
      const reply = line.kind === "generated" ? await this.#modelDriver.reply(line, this.history) : undefined;
      const text = line.kind === "fixed" ? line.text : (reply?.text ?? "");
      currentTurn.lines.push({ nodeId: line.nodeId, text, ...(line.kind === "generated" && { generated: true }) });
      // A line with unknown text is still added to the history, to separate the next turn from the previous question.
      if (text || !reply?.calls) this.history.push({ role: "agent", text });
      if (reply?.calls) replies.push(reply);
    }
    const resultEvent = blockingEffect && (await this.#resolveEffect(blockingEffect));
    if (resultEvent) await this.#dispatchEvent(resultEvent);
    for (const reply of replies) await this.runToolCalls(reply);
  }

  #recordTrace(trace: Trace): void {
    if (trace.type === "notice") this.currentTurn.notices.push(trace.message);
    if (trace.type !== "entered") return;
    this.currentTurn.path.push(trace.nodeId);
    this.currentTurn.edges.push(trace.edgeId ?? null);
  }

  #resolveEffect(effect: AsyncEffect): Promise<EngineEvent> | EngineEvent | undefined {
    return dispatchEffect<Promise<EngineEvent> | EngineEvent | undefined>(effect, {
      decide: async ({ decisionRequest }) => ({
        type: "decided",
        decision: await this.#modelDriver.decide(decisionRequest, undefined, this.history),
      }),
      request: ({ invocation }) => ({ type: "responded", result: this.#runMockRequest(invocation) }),
      transfer: ({ nodeId }) => {
        const result = this.mocks.mockTransfer(nodeId);
        return result && { type: "transferred", result };
      },
      webhook: () => undefined,
      end: () => undefined,
    });
  }

  #runMockRequest(invocation: Omit<ToolInvocation, "idempotencyKey">): ToolResult {
    const { tool, operation, args } = invocation;
    const result = this.mocks.mockRequest(invocation);
    this.history.push(toHistoryEntry({ name: operation ?? tool.name, args, result, durationMs: 0 }));
    return result;
  }
}
