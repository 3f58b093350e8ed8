import type { AudioFormat } from "../../audio/format.ts";
import type { CallContext, CallSession } from "../session/call-session.ts";
import type { TransferEffect } from "../storage/checkpoint.ts";
import type { TransportManager } from "./transport-manager.ts";

export interface ChannelAudio {
  format: AudioFormat;
  /** Whether the client can provide TTS and STT if no speech provider is configured. */
  isOptional: boolean;
}

/** The channel-specific behavior of an active call. */
export interface Channel {
  /** Accepts `socket`, or returns false if `request` is not authorized to open one. */
  acceptSocket(socket: WebSocket, request: Request): boolean;
  /** Starts `transfer`. The implementation must eventually call `EngineRunner.handleTransferResult`. */
  startTransfer(transfer: TransferEffect): void;
}

export interface ChannelOptions {
  context: CallContext;
  session: CallSession;
  transportManager: TransportManager;
}

export interface ChannelDefinition {
  /** Undefined on a channel that carries only text. */
  audio?: ChannelAudio;
  /** Whether the user has a persistent connection, whose loss the watchdog must detect. */
  isConnectionOriented: boolean;
  /** The outcome of a call that reaches `maxMinutes`. */
  timeLimitOutcome: string;
  createChannel(options: ChannelOptions): Channel;
}

/** Displays the transfer number and reports success, for a channel that cannot dial. */
export function showTransferNumber(session: CallSession, { to }: TransferEffect): void {
  session.transport?.showNumber?.(to);
  session.runner.handleTransferResult({ ok: true });
}
