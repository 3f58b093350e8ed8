import { createPhraseSet, createWordGroups, createWordSet } from "../lexicon.ts";
import type { Mention } from "../resolve-mentions.ts";
import type { Span, TokenizedTurn } from "../tokenized-turn.ts";
import { isCommonWord } from "../word-lists.ts";
import { readDigitGroup } from "./digit-sequence.ts";
import { readSpelling } from "./letters.ts";

/** A segment of an email address: a word, spelled letters, digits or a symbol. */
interface Segment extends Span {
  text: string;
  kind: "word" | "spelled" | "mark";
  /** True if no whitespace separates this segment from the previous one. */
  isAttached: boolean;
}

const SPOKEN_SYMBOLS = createWordGroups({
  "@": "@ at",
  ".": "dot period point",
  _: "underscore",
  "-": "dash hyphen minus",
  "+": "+ plus",
});
const FORMAT_REMARKS = createPhraseSet(
  "all one word, one word, all lowercase, all lower case, no spaces, the number/letter",
);
const INTRODUCTORY_WORDS = createWordSet("email mail address use try");
const MAX_SEGMENTS = 64;

/** Finds email addresses in typed, spoken ("jo dot lee at example dot com") or mixed form. */
export function findEmails(turn: TokenizedTurn): Mention[] {
  if (!turn.words.some((word) => SPOKEN_SYMBOLS.get(word) === "@")) return [];
  if (!/\.\p{L}\p{L}/u.test(turn.text) && !turn.words.some((word) => SPOKEN_SYMBOLS.get(word) === ".")) return [];
  const segments = turn.scanTokens((tokenIndex) => readSegment(turn, tokenIndex)).filter(({ text }) => text !== "");
  const emails: Mention[] = [];
  for (const [index, { text }] of segments.entries()) {
    const domain = text === "@" ? readDomain(turn, segments.slice(index + 1, index + MAX_SEGMENTS)) : [];
    if (domain.length === 0) continue;
    const minStart = emails.at(-1)?.end ?? 0;
    const local = readLocalPart(
      turn,
      segments.slice(Math.max(0, index - MAX_SEGMENTS), index).filter(({ start }) => start >= minStart),
    );
    if (!local[0]) continue;
    const localSegments = removeSpelledDuplicates(local);
    const joinsSeparateWords = localSegments.some(
      (segment, tokenIndex) =>
        segment.kind === "word" && !segment.isAttached && localSegments[tokenIndex - 1]?.kind === "word",
    );
    const value = `${joinSegments(localSegments).replace(/^\.+/, "")}@${joinSegments(domain)}`;
    emails.push({
      start: local[0].start,
      end: domain.at(-1)?.end ?? 0,
      value,
      isLabeled: true,
      isLowConfidence: joinsSeparateWords,
    });
  }
  return emails;
}

function readSegment(turn: TokenizedTurn, tokenIndex: number): Omit<Segment, "start"> {
  const gap = turn.getGap(tokenIndex);
  const isAttached = tokenIndex > 0 && /^[._-]*$/.test(gap);
  const separator = isAttached ? gap : "";
  const touchesNext = tokenIndex + 1 < turn.length && /^[._]*$/.test(turn.getGap(tokenIndex + 1));
  const isSymbol = /^[@+]$/.test(turn.getWord(tokenIndex));
  if (turn.isEnglish && !isAttached && !touchesNext) {
    const remarkLength = FORMAT_REMARKS(turn.words, tokenIndex);
    if (remarkLength > 0) return { text: "", kind: "mark", isAttached, end: tokenIndex + remarkLength };
    const mark = SPOKEN_SYMBOLS.get(turn.getWord(tokenIndex));
    if (mark) return { text: mark, kind: "mark", isAttached, end: turn.skipWord(tokenIndex + 1, "sign", "symbol") };
    if (turn.getWord(tokenIndex) === "under" && turn.getWord(tokenIndex + 1) === "score")
      return { text: "_", kind: "mark", isAttached, end: tokenIndex + 2 };
    const spelling =
      turn.text.includes("@") && turn.getGap(tokenIndex + 1) === "-" ? undefined : readSpelling(turn, tokenIndex);
    if (spelling) return { text: spelling.letters, kind: "spelled", isAttached, end: spelling.end };
    const digits =
      /^(?:o|oh)$/.test(turn.getWord(tokenIndex)) && !readDigitGroup(turn, tokenIndex + 1)
        ? undefined
        : readDigitGroup(turn, tokenIndex);
    if (digits) return { text: digits.digits, kind: "spelled", isAttached, end: digits.end };
  }
  const sourceText = turn
    .getSourceText({ start: tokenIndex, end: tokenIndex + 1 })
    .toLowerCase()
    .replaceAll("’", "'");
  return { text: separator + sourceText, kind: isSymbol ? "mark" : "word", isAttached, end: tokenIndex + 1 };
}

/**
 * Returns the segments up to the label after the last dot. Words before the first dot are concatenated: "hot mail dot
 * com".
 */
function readDomain(turn: TokenizedTurn, segments: Segment[]): Segment[] {
  let length = 0;
  for (const [index, segment] of segments.entries()) {
    const before = segments[index - 1];
    const isLinked = !before || segment.isAttached || segment.kind === "mark" || before.kind === "mark";
    if (segment.text === "@" || (!isLinked && (length > 0 || index > 3 || isCommonWord(turn.getWord(segment.start)))))
      break;
    const endsLabel = segment.text.startsWith(".")
      ? segment.kind !== "mark"
      : before?.text === "." || (length > 0 && segment.isAttached);
    if (endsLabel) length = index + 1;
  }
  return segments.slice(0, length);
}

/**
 * Scans backward to an introduction such as "my email is". The local part of a typed address ends at the first space.
 */
function readLocalPart(turn: TokenizedTurn, segments: Segment[]): Segment[] {
  const isTyped = turn.getGap(segments.at(-1)?.end ?? 0) === "";
  let first = segments.length - 1;
  for (; first > 0; first--) {
    const [before, segment] = segments.slice(first - 1, first + 1) as [Segment, Segment];
    if (before.text === "@") break;
    if (segment.isAttached || (segment.kind === "mark" && !isTyped) || before.kind === "mark") continue;
    const followsNumber = /^\d{3}/.test(before.text);
    const isSeparated =
      segment.kind === "word" && (followsNumber || (!turn.getJoinedWord(segment.start) && before.kind === "word"));
    const followsMark =
      before.isAttached || (segments[first - 2]?.kind === "mark" && segments[first - 2]?.text !== "@");
    if (isTyped || isSeparated || (isPlainWord(turn, before) && !followsMark)) break;
  }
  const isIntroduction =
    segments[first]?.kind === "word" && /^(?:is|its|it's)$/.test(joinSegments(segments.slice(first)));
  return isIntroduction ? [] : segments.slice(Math.max(0, first));
}

function isPlainWord(turn: TokenizedTurn, { kind, start }: Segment): boolean {
  const word = turn.getWord(start);
  return kind === "word" && word.length > 1 && (isCommonWord(word) || INTRODUCTORY_WORDS.has(word));
}

/** Removes a word that is followed by its spelling: "jon, j o n". */
function removeSpelledDuplicates(segments: Segment[]): Segment[] {
  return segments.filter(({ kind, text }, index) => {
    const next = segments[index + 1];
    return !(
      kind === "word" &&
      text.length > 1 &&
      next?.kind === "spelled" &&
      next.text[0] === text[0] &&
      Math.abs(next.text.length - text.length) <= 1
    );
  });
}

function joinSegments(segments: Segment[]): string {
  return segments.map(({ text }) => text).join("");
}
