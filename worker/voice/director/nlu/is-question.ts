import { createWordSet } from "./lexicon.ts";
import type { Span, TokenizedTurn } from "./tokenized-turn.ts";
import { QUESTION_WORDS } from "./word-lists.ts";

const AUXILIARIES = createWordSet("is are do does did can could would will may should was");

/** Detects a question by its first words or by its question mark, since STT output may have no punctuation. */
export function isQuestion(turn: TokenizedTurn, { start, end }: Span): boolean {
  const first = turn.skipWord(start, "and", "but", "so");
  const isInverted =
    AUXILIARIES.has(turn.getWord(first)) && /^(?:i|we|you|they|there|it|that|this)$/.test(turn.getWord(first + 1));
  const isCommand = turn.getWord(first) === "do" && /^(?:it|that)$/.test(turn.getWord(first + 1));
  const following = end < turn.length ? turn.getGap(end) : turn.text.slice(turn.tokens.at(-1)?.offset);
  const isWhyNot = turn.isClaimed(first) && turn.getWord(first) === "why";
  return (
    !isWhyNot && (QUESTION_WORDS.has(turn.getWord(first)) || (isInverted && !isCommand) || following.includes("?"))
  );
}
