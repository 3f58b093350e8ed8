import { isSameValue } from "../../graph/value.ts";
import { needsDirector } from "../director/classifier-prompt.ts";
import { type Classifier, decideTurn } from "../director/decide-turn.ts";
import { decideByRules } from "../director/nlu/decide.ts";
import type { Decision, DecisionRequest } from "../director/types.ts";
import type { GeneratedLine } from "../engine/types.ts";
import type { CallerInput, HistoryEntry } from "../history.ts";
import { describeChangedParts, hashDecisionRequest } from "./fingerprint.ts";
import { InconclusiveError } from "./result.ts";
import type { RecordedDecision, RecordedReply, ScenarioStep } from "./scenario.ts";
import type { ModelDriver } from "./scenario-runner.ts";

export type ClassifierFactory = (messages: HistoryEntry[]) => Classifier | undefined;

/** A placeholder for unrecorded generated text, since some providers reject an empty message. */
const UNKNOWN_LINE: HistoryEntry = { role: "agent", text: "(A line whose words are not known.)" };

/** Runs the Director as in a live call. Throws `InconclusiveError` if the model fails. */
export async function decideLive(
  createClassifier: ClassifierFactory,
  ...[request, input, history]: Parameters<ModelDriver["decide"]>
): Promise<Decision> {
  const turn: HistoryEntry[] = input ? [{ role: "caller", text: "text" in input ? input.text : input.digits }] : [];
  const messages = history.map((entry) => (entry.role === "agent" && !entry.text ? UNKNOWN_LINE : entry));
  const { decision, problem } = await decideTurn(request, input, history, createClassifier([...messages, ...turn]));
  if (problem) throw new InconclusiveError(`${problem}.`);
  return decision;
}

/** Replays each step's recorded decisions and replies while their fingerprints match. */
export class ReplayModelDriver implements ModelDriver {
  readonly #hasModel: boolean;
  readonly #live?: ClassifierFactory;
  #decisions: RecordedDecision[] = [];
  #replies: RecordedReply[] = [];

  constructor(hasModel: boolean, live?: ClassifierFactory) {
    this.#hasModel = hasModel;
    this.#live = live;
  }

  /** The recorded replies of this step that no generated line has consumed. */
  get unusedReplies(): RecordedReply[] {
    return this.#replies;
  }

  loadStep({ answers = [], replies = [] }: ScenarioStep): void {
    this.#decisions = [...answers];
    this.#replies = [...replies];
  }

  decide(
    request: DecisionRequest,
    input: CallerInput | undefined,
    history: HistoryEntry[],
  ): Promise<Decision> | Decision {
    if (this.#live) return decideLive(this.#live, request, input, history);
    const recordedDecision = this.takeRecordedDecision(request);
    if (!needsDirector(request)) return { values: {} };
    const requestHash = recordedDecision?.question && hashDecisionRequest(request, input, history);
    if (recordedDecision && requestHash === recordedDecision.question) return toDecision(recordedDecision);
    const ruleDecision = this.tryRules(request, input, history);
    if (ruleDecision) return ruleDecision;
    const cause =
      recordedDecision?.question && requestHash
        ? `The recorded answer no longer applies, since ${describeChangedParts(recordedDecision.question, requestHash)} changed`
        : "No Director decision is recorded";
    throw new InconclusiveError(
      `${cause}, and the rules cannot decide ${input ? "this turn" : "the transition"} without a model.`,
    );
  }

  reply(line: GeneratedLine): RecordedReply | undefined {
    const reply = takeFirst(this.#replies, ({ node }) => node === line.nodeId);
    if (!reply?.offered || isSameValue(reply.offered, getToolNames(line))) return reply;
    throw new InconclusiveError(
      `The tools of node "${line.nodeId}" have changed, so its recorded reply no longer applies.`,
    );
  }

  protected takeRecordedDecision({ nodeId, scope }: DecisionRequest): RecordedDecision | undefined {
    const isInternal = scope === "conversation";
    return takeFirst(
      this.#decisions,
      ({ node = nodeId, internal = false }) => node === nodeId && internal === isInternal,
    );
  }

  /** Returns the rule-based decision, or undefined if a live call would query a model. */
  protected tryRules(
    request: DecisionRequest,
    input: CallerInput | undefined,
    history: HistoryEntry[],
  ): Decision | undefined {
    const { decision, complete } = decideByRules(request, input, history, { hasModel: this.#hasModel });
    const hasText = input ? "text" in input : history.length > 0;
    return complete || !this.#hasModel || !hasText ? decision : undefined;
  }
}

export function toDecision({ values = {}, edgeId, globalIds, confirmed }: RecordedDecision): Decision {
  return {
    values,
    ...(edgeId && { edgeId }),
    ...(globalIds?.length && { globalIds }),
    ...(confirmed !== undefined && { confirmed }),
  };
}

export function getToolNames(line: GeneratedLine): string[] {
  return line.tools.map(({ name }) => name).sort();
}

function takeFirst<Item>(items: Item[], matches: (item: Item) => boolean): Item | undefined {
  const index = items.findIndex(matches);
  return index < 0 ? undefined : items.splice(index, 1)[0];
}
