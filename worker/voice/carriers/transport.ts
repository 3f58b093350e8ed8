import type { CallEvent } from "../record.ts";

export interface Caption {
  id: string;
  role: "agent" | "caller";
  text: string;
  /** True if the line has no audio. */
  unvoiced?: boolean;
  /** The text of a line without audio, with dates, times and digits verbalized for client-side TTS. */
  spoken?: string;
}

/** The outbound side of the connection to the caller. Audio is in the call's format. */
export interface Transport {
  play(audio: Uint8Array): void;
  /** Requests an echo of `name` after the preceding audio has played. */
  mark(name: string): void;
  /** Discards buffered audio that has not played. */
  clear(): void;
  caption?(caption: Caption): void;
  /** Displays the transfer destination `to`, on a channel that cannot dial. */
  showNumber?(to: string): void;
  /** Sends a call log event. Defined only if the client is authorized to read the call log. */
  event?(event: CallEvent): void;
  /** Closes the transport. `ended` is false if the caller can reconnect on another transport. */
  close(ended: boolean): void;
}

/** Callbacks for inbound transport events. */
export interface TransportHandlers {
  onAudio(bytes: Uint8Array): void;
  onMark(mark: string): void;
  onDtmf(digits: string): void;
  onText(text: string): void;
  /** Called for an invalid frame. The call continues. */
  onMalformedFrame(message: string): void;
  onHangup(): void;
  onDisconnect(): void;
}
