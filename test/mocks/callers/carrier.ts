import type { Verb } from "./twiml.ts";

export type Fields = Record<string, string>;

/** Builds and parses the messages of one media stream. */
export interface StreamProtocol {
  buildStartMessages(parameters: Fields): object[];
  /** Returns the messages to send for one mu-law `frame`. */
  buildMediaMessages(frame: Uint8Array): object[];
  buildMarkMessage(name: string): object;
  buildDtmfMessage(digit: string): object;
  buildStopMessage(): object;
  /** Throws if the carrier would reject `frame`. */
  parseFrame(frame: string): { audio: Uint8Array } | { mark: string } | "clear";
}

/** The carrier-specific behavior of one call. */
export interface Carrier {
  callId: string;
  /** The fields that identify the call in every webhook. */
  fields: Fields;
  /** Returns the signature headers of a webhook, or of a stream upgrade if `form` is omitted. */
  sign(url: string, form?: URLSearchParams): Fields;
  /** Throws if the carrier would reject the `<Connect>` verb. */
  openStream(connect: Verb): StreamProtocol;
}
