import type { Transcript } from "./types.ts";

/** A Flux `TurnInfo` message. On Workers AI every field is optional. */
export interface TurnInfo {
  event?: "StartOfTurn" | "Update" | "EagerEndOfTurn" | "TurnResumed" | "EndOfTurn";
  turn_index?: number;
  /** Cumulative transcript of the current turn. */
  transcript?: string;
  /** How much of the socket's audio has been transcribed, in seconds. */
  audio_window_end?: number;
  end_of_turn_confidence?: number;
}

/**
 * Builds the current utterance's transcript from the messages of one Flux socket. Flux may split an utterance into
 * several turns. Positions are in ms of audio sent on the socket.
 */
export class FluxTranscript {
  #processedMs = 0;
  #startMs = 0;
  #endedTurnsText = "";
  #turnIndex?: number;
  #turnWords: string[] = [];
  /** How many of `#turnWords` were spoken before `#startMs`. */
  #staleWordCount = 0;
  #endOfTurnConfidence?: number;

  get processedMs(): number {
    return this.#processedMs;
  }

  /** Whether Flux has reported words in a turn that it has not ended. */
  get hasOpenTurn(): boolean {
    return this.#turnWords.length > 0;
  }

  startUtterance(startMs: number): void {
    this.#startMs = startMs;
    this.#endedTurnsText = "";
    this.#staleWordCount = this.#turnWords.length;
    this.#endOfTurnConfidence = undefined;
  }

  /** Applies `info` and returns the transcript, or `undefined` if `info` covers audio that precedes the utterance. */
  receive(info: TurnInfo): Transcript | undefined {
    const { event, turn_index: turnIndex, audio_window_end: endSeconds, end_of_turn_confidence: confidence } = info;
    if (typeof turnIndex === "number" && turnIndex !== this.#turnIndex) {
      if (this.#turnIndex !== undefined) this.#endTurn();
      this.#turnIndex = turnIndex;
    }
    const hasPosition = typeof endSeconds === "number";
    if (hasPosition) this.#processedMs = Math.max(this.#processedMs, Math.round(endSeconds * 1000));
    const isCurrent = this.#processedMs > this.#startMs;

    // Workers AI can send an `EndOfTurn` with an empty transcript, so a turn keeps its last non-empty one.
    // Words with no position at the utterance boundary cannot be attributed; the next message repeats them.
    const words = typeof info.transcript === "string" ? info.transcript.match(/\S+/g) : null;
    if (words && (isCurrent || hasPosition)) {
      this.#turnWords = words;
      if (!isCurrent) this.#staleWordCount = words.length;
    }
    // Updates after an `EndOfTurn` describe the next, empty turn. Their confidence does not apply to the text.
    if (isCurrent && this.hasOpenTurn && typeof confidence === "number") this.#endOfTurnConfidence = confidence;
    if (event === "EndOfTurn") this.#endTurn();
    if (!isCurrent) return undefined;
    return {
      text: this.#buildText(),
      transcribedMs: this.#processedMs - this.#startMs,
      endOfTurnConfidence: this.#endOfTurnConfidence,
    };
  }

  #endTurn(): void {
    this.#endedTurnsText = this.#buildText();
    this.#turnWords = [];
    this.#staleWordCount = 0;
  }

  #buildText(): string {
    return [this.#endedTurnsText, ...this.#turnWords.slice(this.#staleWordCount)].join(" ").trim();
  }
}
