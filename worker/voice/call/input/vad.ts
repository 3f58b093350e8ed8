/** Call state passed to a `Vad` with each audio chunk. */
export interface VadContext {
  /** Whether agent audio is playing. If so, the input can contain echo, and a false positive pauses playback. */
  isAgentSpeaking: boolean;
  /**
   * Whether the user's turn is open or the agent's question is ending. If so, the VAD favors false positives over false
   * negatives.
   */
  isSpeechExpected: boolean;
}

/** VAD output. Positions are in ms of audio pushed, so a delayed packet is not treated as a pause. */
export interface VadState {
  /** True from a confirmed onset until `EAGER_END_OF_TURN_MS` of silence. */
  isSpeaking: boolean;
  /** Whether the latest audio is an unconfirmed speech onset. */
  isOnsetPending: boolean;
  /** Start position of the latest confirmed speech. */
  speechStartMs: number;
  /** Last audible position of the latest confirmed speech. */
  speechEndMs: number;
}

/** Voice activity detection for one audio stream. */
export interface Vad {
  /** Accepts audio in the call's format, at most 20 ms at a time. */
  push(audio: Uint8Array, context: VadContext): VadState;
}

/** Silence duration that marks a possible end of turn and starts preemptive generation. */
export const EAGER_END_OF_TURN_MS = 140;
