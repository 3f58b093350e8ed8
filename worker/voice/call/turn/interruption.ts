import type { AudioFormat } from "../../audio/format.ts";
import { decideByRules } from "../../director/nlu/decide.ts";
import { tokenize, tokenizeWords } from "../../director/nlu/tokens.ts";
import type { DecisionRequest } from "../../director/types.ts";
import type { Flow } from "../../engine/flow.ts";
import { matchGlobals } from "../../engine/globals.ts";
import type { FalseInterruptionReason } from "../../record.ts";
import { findQuestionStartMs } from "../output/alignment.ts";
import { type ActiveLine, toSynthesizedLine } from "../output/speech-queue.ts";
import { classifyUtterance, expectsYesOrNo, mayBeBackchannel } from "./backchannel.ts";

/**
 * Window before the end of the agent's last line in which an "okay" is classified as a response instead of a
 * backchannel.
 */
const LINE_END_MS = 500;
/** Echo matching window. Covers the echo's round-trip delay and the error in estimated word positions. */
const ECHO_WINDOW_MS = 1_200;
/** Maximum word count of a transcript that can be either an echo or an answer that repeats an option. */
const MAX_AMBIGUOUS_WORD_COUNT = 3;
/** Minimum fraction of transcript words that must match the agent's line to be classified as an echo. */
const MIN_ECHO_MATCH = 0.75;
const NEGATION = /\b(?:no|nope|nah|nein|non|nee|não)\b/iu;

/** The agent's playback state at the user's speech onset. */
export interface Overlap {
  /** Undefined if the agent was between lines or waiting for an effect. */
  active?: ActiveLine;
  /** The playback position at which the user's speech began. */
  startMs: number;
  /** Whether more agent output follows this line. */
  hasMoreOutput: boolean;
}

/** An agent line that overlaps user speech. Positions are offsets into its audio. */
export interface OverlappedLine {
  text: string;
  durationMs: number;
  /** Start position of the sentence that the user can answer. `Infinity` if this line does not contain it. */
  questionStartMs: number;
  speechStartMs: number;
  /** Playback position when the user's speech was transcribed. */
  playedMs: number;
}

export function describeOverlap(overlap: Overlap, format: AudioFormat): OverlappedLine | undefined {
  const { active, startMs: speechStartMs, hasMoreOutput } = overlap;
  if (!active?.playback.hasStarted) return undefined;
  const line = toSynthesizedLine(active, format);
  const isWhole = active.reply.isComplete || (line.text.endsWith("?") && !active.playback.isPlaying);
  const hasQuestion = isWhole && !hasMoreOutput && !active.isFiller;
  const questionStartMs = hasQuestion ? findQuestionStartMs(line) : Number.POSITIVE_INFINITY;
  const { durationMs, playedMs } = active.playback;
  return { text: line.text, durationMs, questionStartMs, speechStartMs, playedMs };
}

/** Returns the reason that the overlapping `text` is a false interruption, or `undefined` if it is a turn. */
export function getFalseInterruptionReason(
  text: string,
  request: DecisionRequest,
  line: OverlappedLine | undefined,
  flow: Flow,
): FalseInterruptionReason | undefined {
  const { language } = request.locale;
  const kind = classifyUtterance(text, language);
  if (kind === "empty") return "noise";
  if (kind === "hesitation") return "hesitation";
  if (line && isEcho(text, request, line)) return "echo";
  const isPremature = !line || line.speechStartMs < line.questionStartMs;
  if (kind === "speech") {
    if (!isPremature || !mayBeBackchannel(text, language)) return undefined;
    const { decision } = decideByRules(request, { text }, [], { hasModel: true });
    return matchGlobals(flow, { text }, decision).length ? undefined : "backchannel";
  }
  if (isPremature) return kind === "yes-no" ? "premature-answer" : "backchannel";
  const isAnswer = kind === "yes-no" && (expectsYesOrNo(request) || line.text.endsWith("?") || NEGATION.test(text));
  return isAnswer || line.durationMs - line.speechStartMs <= LINE_END_MS ? undefined : "backchannel";
}

/** Whether `text` matches, in order, the words of `line` that were playing during the user's speech. */
export function isEcho(text: string, request: DecisionRequest, line: OverlappedLine): boolean {
  const words = tokenizeWords(text);
  // "Billing" after "say billing or sales" is an answer, unless it began before the agent had said the word.
  const isAnswer =
    words.length <= MAX_AMBIGUOUS_WORD_COUNT &&
    (line.speechStartMs >= line.questionStartMs ||
      classifyUtterance(text, request.locale.language) !== "speech" ||
      decideByRules(request, { text }, [], { hasModel: true }).complete);
  const windowStartMs = line.speechStartMs - (isAnswer ? 0 : ECHO_WINDOW_MS);
  const windowEndMs = line.playedMs + ECHO_WINDOW_MS / 2;
  const msPerCharacter = line.durationMs / line.text.length;
  const playedWords = tokenize(line.text)
    .filter(({ offset }) => offset * msPerCharacter >= windowStartMs && offset * msPerCharacter <= windowEndMs)
    .map(({ word }) => word);
  let cursor = 0;
  const matches = words.map((word) => {
    const index = playedWords.indexOf(word, cursor);
    if (index >= 0) cursor = index + 1;
    return index >= 0;
  });
  return matches.at(-1) === true && matches.filter(Boolean).length >= words.length * MIN_ECHO_MATCH;
}
