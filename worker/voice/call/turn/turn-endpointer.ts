import type { DecisionRequest } from "../../director/types.ts";
import { isInputNode } from "../../engine/flow.ts";
import { getBehavior } from "../../engine/nodes/registry.ts";
import { getMissingVariables } from "../../engine/routing.ts";
import type { CallState } from "../../engine/state.ts";
import type { SpeechSettings } from "../../speech/settings.ts";
import type { EndpointingDecision, EndpointingInput } from "../input/endpointing.ts";
import type { AudioServices } from "../session/audio-services.ts";
import type { EngineRunner } from "../session/engine-runner.ts";
import type { UserUtterance } from "./user-utterance.ts";

export interface TurnEndpointerOptions {
  user: UserUtterance;
  audio: AudioServices;
  settings: SpeechSettings;
  runner: EngineRunner;
  getRequest(): DecisionRequest;
}

/** Applies the call's endpointing to one utterance, in the context of the current node. */
export class TurnEndpointer {
  readonly #options: TurnEndpointerOptions;
  #cached?: { text: string; state: CallState; confidence?: number; decision: EndpointingDecision };

  constructor(options: TurnEndpointerOptions) {
    this.#options = options;
  }

  /** Returns the endpointing decision, cached until the transcript, its confidence or the engine state changes. */
  getDecision(): EndpointingDecision {
    const { user, audio, settings, runner } = this.#options;
    const { text, endOfTurnConfidence: confidence } = user;
    const { state } = runner;
    const cached = this.#cached;
    if (cached?.text === text && cached.state === state && cached.confidence === confidence) return cached.decision;
    const options = { endOfTurnTimeoutMs: settings.patienceMs, maxDelayMs: settings.maxEndpointingDelayMs };
    const decision = audio.endpointing.getEndpointingDelay(this.#buildInput(), options);
    this.#cached = { text, state, confidence, decision };
    return decision;
  }

  clearCache(): void {
    this.#cached = undefined;
  }

  /** Whether the transcript is incomplete and its end-of-turn timeout has not expired. */
  isUnfinished(): boolean {
    const { completeness, delayMs } = this.getDecision();
    return completeness === "incomplete" && this.#options.user.silenceMs < delayMs;
  }

  mayBeComplete(): boolean {
    return this.#options.audio.endpointing.mayBeComplete(this.#buildInput());
  }

  #buildInput(): EndpointingInput {
    const { user, runner, getRequest } = this.#options;
    const { text, endOfTurnConfidence } = user;
    const lastLine = runner.history.findLast((entry) => entry.role === "agent");
    const node = runner.options.flow.nodes.get(runner.state.node);
    const hasRequiredList = node && isInputNode(node) && !getBehavior(node).collection;
    const requiredVariables = hasRequiredList ? getMissingVariables(node, runner.state) : undefined;
    const question = lastLine?.role === "agent" ? lastLine.text : "";
    return { request: getRequest(), question, text, endOfTurnConfidence, requiredVariables };
  }
}
