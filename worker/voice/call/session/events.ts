import type { EventEmitter } from "node:events";
import type { CallEvent, Timing } from "../../record.ts";
import type { TransferEffect } from "../storage/checkpoint.ts";

/** `paused` is silence inside an open turn. `typing` covers DTMF entries and typed turns. */
export type UserState = "silent" | "speaking" | "paused" | "typing";
/** `thinking` means that the user is waiting for a reply. */
export type AgentState = "listening" | "thinking" | "speaking";

export type TurnLatencies = Omit<Timing, "replyMs">;

export interface UserTurnEvent {
  /** Turn ID. Unchanged when the turn is amended, or reapplied after a rollback. */
  id: string;
  text: string;
}

export interface CallEventMap {
  userAudio: [audio: Uint8Array];
  dtmf: [];
  turnStateChanged: [userState: UserState, agentState: AgentState];
  /** Emitted when a turn is applied. `endedAt` is the timestamp of the end of speech, or of a typed turn's arrival. */
  turnApplied: [turn: UserTurnEvent & { endedAt: number; latencies: TurnLatencies }];
  turnAmended: [turn: UserTurnEvent];
  turnRolledBack: [id: string];
  /** A line's first audio was sent, or its text if it has no audio. */
  playbackStarted: [isFiller: boolean];
  /** A final message could not be synthesized, so the carrier or the browser must speak it. */
  synthesisFailed: [text: string];
  checkpointChanged: [];
  eventLogged: [event: CallEvent];
  /** A logged event was replaced by its redacted form. */
  eventRewritten: [event: CallEvent];
  /** The channel must report the result to `EngineRunner.handleTransferResult`. */
  transferRequested: [transfer: TransferEffect];
  ended: [];
}

export type CallEmitter = EventEmitter<CallEventMap>;
