import { setTimeout as sleep } from "node:timers/promises";
import type { PlayedLine } from "../../mocks/callers/audio-player.ts";
import type { MockCaller } from "../../mocks/callers/caller.ts";
import { getExpectedReply } from "./mock-llm.ts";
import type { Scenario, Turn } from "./workloads/workload.ts";

/** Delay between the agent's reply and the caller's next turn. */
const CALLER_DELAY_MS = 400;
/** Silence duration after which a reply that does not match the expected text fails the call. */
const SILENCE_TIMEOUT_MS = 4_000;

export interface CallMeasurement {
  greetingMs?: number;
  /**
   * Per-turn results. `ms` is the time from the end of caller audio to the start of reply audio (excluding filler),
   * plus `silenceMs`, the silence within the reply. `isCutOff` is true if agent audio started before the caller audio
   * ended.
   */
  turns: { turn: Turn; ms: number; silenceMs: number; isCutOff: boolean }[];
  /** The wrong reply or failure that ended the call. */
  fault?: string;
}

/** Runs the caller's turns of one call and verifies the full text of each reply. */
export async function runBenchmarkCall(
  caller: MockCaller,
  scenario: Scenario,
  fillers: string[],
): Promise<CallMeasurement> {
  const result: CallMeasurement = { turns: [] };
  try {
    const greeting = await waitForReply(caller, () => caller.playedLines, scenario.greeting, fillers);
    result.greetingMs = greeting[0]!.startedAt - caller.startedAt;
    for (const turn of scenario.turns) {
      const lineIndex = caller.playedLines.length;
      const { lastSoundAt, lateMs } = await caller.say(turn.script ?? turn.words);
      // Compares on the audio clock, because the silence frames queued behind a delayed frame are sent in a burst.
      const isCutOff = () => (caller.playedLines[lineIndex]?.startedAt ?? Infinity) < lastSoundAt - lateMs;
      // If resumed caller speech cleared the reply, only the lines after the clear event count as the reply.
      const getLines = () => {
        const clearedAt = (isCutOff() ? caller.clearTimes.at(-1) : undefined) ?? -Infinity;
        return caller.playedLines.slice(lineIndex).filter(({ startedAt }) => startedAt > clearedAt);
      };
      const reply = await waitForReply(caller, getLines, getExpectedReply(turn), fillers);
      const { startedAt } = reply[0]!;
      const silenceMs = caller.measureAgentSilence(startedAt, reply.at(-1)!.endedAt);
      result.turns.push({ turn, ms: startedAt - lastSoundAt + silenceMs, silenceMs, isCutOff: isCutOff() });
    }
  } catch (error) {
    const turn = result.greetingMs === undefined ? undefined : scenario.turns[result.turns.length];
    const location = turn ? JSON.stringify(turn.script ?? turn.words) : "the greeting";
    result.fault = `${scenario.flow}, at ${location}: ${(error as Error).message}`;
  }
  await caller.hangUp();
  return result;
}

/**
 * Waits until the lines from `getLines`, excluding filler, match all of `expected` with no trailing text. Returns those
 * lines.
 */
async function waitForReply(caller: MockCaller, getLines: () => PlayedLine[], expected: string, fillers: string[]) {
  const literals = expected.split(/\[.*?\]/).map((literal) => literal.replace(/[^\w\s]/g, "\\$&"));
  const pattern = new RegExp(`^${literals.join(".+")}$`);
  const getReplyLines = () => getLines().filter(({ text }) => !fillers.includes(text));
  const getReplyTexts = () => getReplyLines().map(({ text }) => text);
  const isExpectedReply = () =>
    getReplyLines().every(({ complete }) => complete) && pattern.test(getReplyTexts().join(" "));
  const hasTimedOut = () =>
    performance.now() - (getReplyLines().at(-1)?.endedAt ?? Number.POSITIVE_INFINITY) > SILENCE_TIMEOUT_MS;

  await caller.waitUntil(() => isExpectedReply() || hasTimedOut(), `"${expected}"`, 60_000);
  await sleep(CALLER_DELAY_MS);
  if (!isExpectedReply()) throw new Error(`Wrong reply: ${JSON.stringify(getReplyTexts())}, not "${expected}"`);
  return getReplyLines();
}
