/** The transcript of one utterance so far. */
export interface Transcript {
  text: string;
  /** Duration of the utterance's audio that `text` covers. Never decreases. */
  transcribedMs: number;
  /** The STT's own probability, from 0 to 1, that the turn has ended. */
  endOfTurnConfidence?: number;
}

export interface SttStreamOptions {
  /** Terms that the utterance is likely to contain, most important first. */
  keywords: string[];
  onTranscript(transcript: Transcript): void;
  /**
   * Called when the stream fails, disconnects or stalls. The stream is then closed and invokes no further callbacks.
   */
  onError(error: Error): void;
}

/** The transcription of one utterance. */
export interface SttStream {
  /** Accepts the utterance's next audio, in the call's format, pauses included. */
  pushAudio(audio: Uint8Array): void;
  /** Signals a pause, for an STT that confirms its transcript only on request. More audio may follow. */
  flush(): void;
  close(): void;
}

/** A call's streaming STT. It outlives any one socket, and has at most one open stream. */
export interface StreamingStt {
  /** Connects ahead of the first utterance. */
  prewarm(): void;
  /** Returns `undefined` if no streaming STT is available for the call's current language. */
  openStream(options: SttStreamOptions): SttStream | undefined;
  /** Closes the socket, as during a transfer. `prewarm` or `openStream` opens another. */
  disconnect(): void;
  close(): void;
}
