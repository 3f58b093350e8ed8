import { setTimeout as sleep } from "node:timers/promises";
import { encodeFromPcm } from "../../../worker/voice/audio/codec.ts";
import { registerClip } from "../../mocks/audio/clip-registry.ts";
import { FRAME_MS, type MockCaller, type Playback } from "../../mocks/callers/caller.ts";
import type { Clip } from "./dataset.ts";
import { NEXT_LINE } from "./flows.ts";

/** Maximum time by which a reply may precede the end of the last word without being classified as a cut-off. */
const CUT_OFF_TOLERANCE_MS = 300;
/**
 * Time window without a `clear` message after which a line is classified as played. Measured from the later of the
 * line's start and the last word.
 */
const CLEAR_WINDOW_MS = 600;
/**
 * Reply timeout, measured from the last word. Shorter than the default idle reminder delay. Recorded as the latency of
 * a missing or incorrect reply.
 */
export const REPLY_TIMEOUT_MS = 7_000;
/**
 * Timeout of a call after a cut-off, measured from the last word. The call continues only to complete its token count
 * and record.
 */
const CUT_OFF_TIMEOUT_MS = 4_000;
const EXPECTED_PREFIX = NEXT_LINE.slice(0, 6);

export interface TurnResult {
  outcome: "replied" | "cut-off" | "wrong" | "missing";
  /** Time from the end of the last word to the start of the reply. Negative for a cut-off. */
  latencyMs: number;
  /** The agent's lines after the question. */
  lines: string[];
}

type Observation = Pick<MockCaller, "playedLines" | "clearTimes" | "measureAgentSilence">;

/** Resolves with the send time of the frame that contains `audioMs`. */
export function waitForFrame(caller: MockCaller, { frameTimes }: Playback, audioMs: number): Promise<number> {
  const index = Math.max(0, Math.ceil(audioMs / FRAME_MS) - 1);
  return caller.waitUntil(() => frameTimes[index], `frame ${index} of the clip to be sent`, audioMs + 20_000);
}

/** Answers the question with `samples`, which contain `clip`, and classifies the reply. */
export async function runTurnTrial(caller: MockCaller, clip: Clip, samples = clip.samples): Promise<TurnResult> {
  using _registration = registerClip(clip.samples, clip.words);
  await caller.waitUntil(
    () => caller.transcript === clip.question && caller.playedLines.at(-1)?.complete,
    "the question",
  );
  await caller.waitForSilence();
  const lineIndex = caller.playedLines.length;
  const playback = caller.enqueueAudio(encodeFromPcm(samples, "mulaw"));
  const lastWordEndAt = await waitForFrame(caller, playback, clip.words.at(-1)![2]);
  await sleep(CLEAR_WINDOW_MS);
  return caller.waitUntil(() => classifyReply(caller, lineIndex, lastWordEndAt, performance.now()), "the reply");
}

/** Classifies the lines starting at `lineIndex`. Returns `undefined` if the outcome is undetermined at `now`. */
export function classifyReply(
  call: Observation,
  lineIndex: number,
  lastWordEndAt: number,
  now: number,
): TurnResult | undefined {
  const playedLines = call.playedLines.slice(lineIndex);
  const lines = playedLines.map(({ text }) => text);
  const elapsedMs = now - lastWordEndAt;
  const unclearedLines = playedLines.filter(({ startedAt }) => {
    const windowEndsAt = Math.max(startedAt, lastWordEndAt) + CLEAR_WINDOW_MS;
    return now >= windowEndsAt && !call.clearTimes.some((time) => time >= startedAt && time < windowEndsAt);
  });

  const firstSoundMs = (playedLines[0]?.startedAt ?? Infinity) - lastWordEndAt;
  if (firstSoundMs < -CUT_OFF_TOLERANCE_MS) {
    const isFinal =
      elapsedMs >= CUT_OFF_TIMEOUT_MS || unclearedLines.some(({ startedAt }) => startedAt > lastWordEndAt);
    return isFinal ? { outcome: "cut-off", latencyMs: firstSoundMs, lines } : undefined;
  }
  const [reply] = unclearedLines;
  if (reply?.text.startsWith(EXPECTED_PREFIX)) {
    const silenceMs = call.measureAgentSilence(reply.startedAt, reply.endedAt);
    return { outcome: "replied", latencyMs: reply.startedAt - lastWordEndAt + silenceMs, lines };
  }
  if (reply && !EXPECTED_PREFIX.startsWith(reply.text)) return { outcome: "wrong", latencyMs: REPLY_TIMEOUT_MS, lines };
  return elapsedMs >= REPLY_TIMEOUT_MS ? { outcome: "missing", latencyMs: REPLY_TIMEOUT_MS, lines } : undefined;
}
