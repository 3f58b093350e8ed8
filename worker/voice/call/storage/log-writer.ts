import type { JsonObject } from "../../../graph/json.ts";
import type { DirectorResult } from "../../director/decide-turn.ts";
import type { Flow } from "../../engine/flow.ts";
import { describeNodeRequest } from "../../engine/flow.ts";
import { getSensitiveNames, redactSensitiveVariables } from "../../engine/sensitive-variables.ts";
import type { CallState } from "../../engine/state.ts";
import { MASK } from "../../engine/trace.ts";
import type { Line } from "../../engine/types.ts";
import type { CallerInput, HistoryEntry } from "../../history.ts";
import type { CallEventData, TurnEndpointing } from "../../record.ts";
import { type ToolExecution, toToolEvent } from "../session/tool-executor.ts";
import type { CallLog } from "./call-log.ts";
import { buildRedactionPatterns, containsSensitiveValue, redactEvent, redactVariables } from "./redaction.ts";

interface UserTurnDetails {
  early: boolean;
  masked: boolean;
  endpointing?: TurnEndpointing;
}

export function getInputText(input: CallerInput): string {
  return "text" in input ? input.text : input.digits;
}

/** Writes the engine's events to the call's log, with sensitive values redacted. */
export class CallLogWriter {
  readonly #flow: Flow;
  readonly #log: CallLog;
  /** Redaction patterns. Retained after a variable is cleared or corrected, so that earlier values stay redacted. */
  readonly #patterns = new Set<string>();
  readonly #sensitiveNames: Set<string>;

  constructor(flow: Flow, log: CallLog) {
    this.#flow = flow;
    this.#log = log;
    this.#sensitiveNames = new Set(getSensitiveNames(flow));
  }

  /**
   * Adds redaction patterns for sensitive values. Must be called with each new `state` before that step's events are
   * written.
   */
  trackSensitiveValues(state: CallState, extractedValues: JsonObject = {}): void {
    this.#log.turn = state.turn;
    const newPatterns = [...this.#sensitiveNames]
      .flatMap((name) => [
        ...buildRedactionPatterns(state.variables[name]),
        ...buildRedactionPatterns(extractedValues[name]),
      ])
      .filter((pattern) => !this.#patterns.has(pattern));
    if (!newPatterns.length) return;
    for (const pattern of newPatterns) this.#patterns.add(pattern);
    // Redact earlier events too: the value may occur in a turn before the one that collected it.
    this.#log.rewriteEvents((event) => redactEvent(event, newPatterns));
  }

  /**
   * Redacts every turn if a sensitive value extracted from `history` matches no turn's text, which can occur with
   * dates.
   */
  redactUntracedValues(values: JsonObject, history: HistoryEntry[]): void {
    const userTexts = history.flatMap((entry) => (entry.role === "caller" ? entry.text : []));
    const isUntraced = Object.entries(values).some(
      ([name, value]) =>
        this.#sensitiveNames.has(name) &&
        value !== null &&
        !userTexts.some((text) => containsSensitiveValue(text, buildRedactionPatterns(value))),
    );
    if (!isUntraced) return;
    this.#log.rewriteEvents((event) =>
      event.type === "caller" || (event.type === "agent" && event.generated)
        ? { ...event, text: MASK, masked: true }
        : event,
    );
  }

  getRedactedVariables(variables: JsonObject): JsonObject {
    return redactVariables(redactSensitiveVariables(this.#flow, variables), [...this.#patterns]);
  }

  write(event: CallEventData): void {
    this.#log.stage(redactEvent(event, [...this.#patterns]));
  }

  logUserTurn(input: CallerInput, { early, masked, endpointing }: UserTurnDetails): void {
    const flags = { ...("digits" in input && { keypad: true }), ...(early && { early }), ...(masked && { masked }) };
    this.write({
      type: "caller",
      text: masked ? MASK : getInputText(input),
      ...flags,
      ...(endpointing && { endpointing }),
    });
  }

  /** Replaces the text of the uncommitted turn. */
  amendUserTurn(text: string): void {
    this.#log.rewriteStagedEvents((event) =>
      event.type === "caller" && !event.masked ? redactEvent({ ...event, text }, [...this.#patterns]) : event,
    );
  }

  logAgentTurn({ nodeId, kind, sensitive }: Line, text: string, interrupted: boolean): void {
    const flags = { ...(interrupted && { interrupted }), ...(sensitive && { masked: true }) };
    this.write({
      type: "agent",
      nodeId,
      text: sensitive ? MASK : text,
      ...(kind === "generated" && { generated: true }),
      ...flags,
    });
  }

  logDecision(
    nodeId: string,
    scope: "turn" | "conversation",
    { gate: source, decision, problem }: DirectorResult,
  ): void {
    const values = redactSensitiveVariables(this.#flow, decision.values);
    this.write({ type: "decided", nodeId, scope, director: source, decision: { ...decision, values } });
    if (problem) this.write({ type: "notice", code: "director-failed", message: problem, nodeId });
  }

  /** Logs a tool call. Omits the response if it is mapped to a sensitive variable. */
  logToolCall(nodeId: string, execution: ToolExecution): void {
    const event = { ...toToolEvent(nodeId, execution), tool: execution.tool?.name };
    const mappedNames = Object.keys(describeNodeRequest(this.#flow, nodeId)?.responseMap ?? execution.tool?.map ?? {});
    const isSensitive = event.ok && mappedNames.some((name) => this.#sensitiveNames.has(name));
    this.write(isSensitive ? { ...event, result: MASK, omitted: true } : event);
  }
}
