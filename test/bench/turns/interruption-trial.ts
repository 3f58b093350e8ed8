import { setTimeout as sleep } from "node:timers/promises";
import { encodeFromPcm } from "../../../worker/voice/audio/codec.ts";
import { registerClip } from "../../mocks/audio/clip-registry.ts";
import type { MockCaller } from "../../mocks/callers/caller.ts";
import type { Clip } from "./dataset.ts";
import { DISCLOSURE } from "./flows.ts";
import { waitForFrame } from "./turn-trial.ts";

/** Words in the disclosure's second sentence whose playback triggers the clip. */
const TRIGGER_WORDS = "This call may";
const DISCLOSURE_PREFIX = DISCLOSURE.slice(0, 10);
/** Time window after the clip in which a `clear` message is attributed to it. */
const CLEAR_TIMEOUT_MS = 1_000;
const RESUME_TIMEOUT_MS = 6_000;
/**
 * Timeout for the agent to stop playback, measured from the clip's first word. Recorded as `stopMs` if playback does
 * not stop.
 */
export const STOP_TIMEOUT_MS = 3_000;

export interface FalseInterruptionResult {
  isPaused: boolean;
  isRestarted: boolean;
  /** Whether playback paused and did not resume within `RESUME_TIMEOUT_MS`. */
  isStuck: boolean;
}

/** Plays noise or a backchannel over the disclosure. */
export async function runFalseInterruptionTrial(caller: MockCaller, clip: Clip): Promise<FalseInterruptionResult> {
  using _registration = clip.words.length ? registerClip(clip.samples, clip.words) : undefined;
  await waitForTrigger(caller);
  const lineIndex = caller.playedLines.length;
  await caller.play(encodeFromPcm(clip.samples, "mulaw"));
  await sleep(CLEAR_TIMEOUT_MS);
  const isPaused = caller.clearCount > 0;
  const hasResumed = () =>
    caller.playedLines.some(
      ({ startedAt, text }) => startedAt > caller.clearTimes.at(-1)! && text.length >= DISCLOSURE_PREFIX.length,
    );
  const deadline = performance.now() + RESUME_TIMEOUT_MS;
  await caller.waitUntil(() => !isPaused || hasResumed() || performance.now() > deadline, "the line to resume");
  const isRestarted = caller.playedLines.slice(lineIndex).some(({ text }) => text.startsWith(DISCLOSURE_PREFIX));
  return { isPaused, isRestarted, isStuck: isPaused && !hasResumed() };
}

/**
 * Plays a user turn during the disclosure. `stopMs` is the time from the start of its first word to the `clear`
 * message.
 */
export async function runInterruptionTrial(caller: MockCaller, clip: Clip): Promise<{ stopMs: number }> {
  using _registration = registerClip(clip.samples, clip.words);
  await waitForTrigger(caller);
  const playback = caller.enqueueAudio(encodeFromPcm(clip.samples, "mulaw"));
  const firstWordAt = await waitForFrame(caller, playback, clip.words[0]![1] + 1);
  const deadline = firstWordAt + STOP_TIMEOUT_MS;
  await caller.waitUntil(() => caller.clearCount > 0 || performance.now() > deadline, "the agent to stop");
  return { stopMs: Math.min(caller.clearTimes[0] ?? deadline, deadline) - firstWordAt };
}

async function waitForTrigger(caller: MockCaller): Promise<void> {
  await caller.waitUntil(() => caller.transcript.includes(TRIGGER_WORDS), "the disclosure's second sentence");
}
