import type { CallLog } from "../storage/call-log.ts";
import type { CallEmitter, TurnLatencies } from "./events.ts";

/** Logs a `timing` event for each turn, when the first line of its reply that is not filler starts to play. */
export function trackLatency(emitter: CallEmitter, log: CallLog): void {
  let turn: { endedAt: number; latencies: TurnLatencies } | undefined;
  emitter.on("turnApplied", (applied) => {
    turn = applied;
  });
  emitter.on("turnRolledBack", () => {
    turn = undefined;
  });
  emitter.on("playbackStarted", (isFiller) => {
    if (!turn || isFiller) return;
    log.stage({ type: "timing", ...turn.latencies, replyMs: Date.now() - turn.endedAt });
    turn = undefined;
  });
}
