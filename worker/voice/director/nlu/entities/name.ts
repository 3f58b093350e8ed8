import { createPhraseSet, createWordSet } from "../lexicon.ts";
import { isDefaultSlot, type ParseContext, type TargetSlot } from "../parse-context.ts";
import type { Mention } from "../resolve-mentions.ts";
import { asksForType } from "../slot-keywords.ts";
import type { Span, TokenizedTurn } from "../tokenized-turn.ts";
import { CORRECTION_MARKERS, NO_WORDS, YES_WORDS } from "../word-lists.ts";
import {
  applyNameCorrection,
  applySpellings,
  isNameWord,
  MAX_NAME_WORDS,
  PARTICLES,
  readNameWords,
} from "./name-tokens.ts";

type NamePart = "first" | "last";

interface Name extends Span {
  words: string[];
  part?: NamePart;
  isIntroduced: boolean;
  isSpelled: boolean;
}

interface NameParseOptions {
  isRequested: boolean;
  /** The token index after any greeting. */
  greetingEnd: number;
}

const INTRODUCTIONS =
  createPhraseSet(`my/the name/surname is, my/the first/last/full/family/given name is, my/the names,
  first/last/family name is, first/last/family name, name/surname is, surname, call me, im/am called,
  under the name, under the name of, in the name of`);
const NAME_PREFIXES = createPhraseSet("this/it is, its, im, i am, thats, under, for, said, mean/meant, be");
const NAME_TERMINATORS = createPhraseSet(
  "here, speaking, calling, please, thanks, thank you, and, from, with, at, i, im, my",
);
export const TITLES = createWordSet("mr mrs ms miss mister dr doctor");

export function findNames(parseContext: ParseContext, target: TargetSlot): Mention[] {
  const { turn, question, targets, previous } = parseContext;
  if (!turn.isEnglish) return [];
  const isRequested =
    targets.every(({ type }) => type === "name") || target.relevance > 0 || asksForType(question, "name");
  const part = getNamePart(target.topic.name);
  const nameTargets = targets.filter(({ type }) => type === "name");
  const greetingEnd = findGreetingEnd(turn);
  const names = turn.scanTokens((index) => readName(turn, index, { isRequested, greetingEnd }));
  return (part ? names : joinNameParts(names)).flatMap((name): Mention[] => {
    const words = applyNameCorrection(name.words, previous);
    const slotWords = selectSlotWords({ ...name, words }, target, nameTargets);
    if (!slotWords) return [];
    const isConfident = name.isIntroduced || name.isSpelled || (words.length > 1 && turn.isCapitalized(name.end - 1));
    const isLowConfidence = !isConfident || (part !== undefined && words.length > 2);
    return [
      {
        ...name,
        value: slotWords.join(" "),
        isLowConfidence,
        isLabeled: name.isIntroduced,
        rank: Number(name.isIntroduced),
      },
    ];
  });
}

/** Returns the words of the name that `target` stores: the first name, the last name or both. */
function selectSlotWords(
  { words, part: statedPart }: Name,
  target: TargetSlot,
  nameTargets: TargetSlot[],
): string[] | undefined {
  const part = getNamePart(target.topic.name);
  const isRequested = isDefaultSlot(target, nameTargets);
  if (!part) return isRequested ? words : undefined;
  if (statedPart) return statedPart === part ? words : undefined;
  if (words.length === 1) {
    const isFirstOfEquals = part === "first" && nameTargets.every((other) => other.relevance <= target.relevance);
    return isRequested || isFirstOfEquals ? words : undefined;
  }
  if (part === "first") return words.slice(0, 1);
  return isRequested && (words.length > 2 || PARTICLES.has(words[0]?.toLowerCase() ?? "")) ? words : words.slice(1);
}

/** Merges separately labeled name parts, such as "first name Jo, last name Lee", into one name. */
function joinNameParts(names: Name[]): Name[] {
  const [first, last] = names;
  if (names.length !== 2 || first?.part !== "first" || last?.part !== "last") return names;
  return [{ ...first, end: last.end, words: [...first.words, ...last.words], part: undefined }];
}

function getNamePart(words: string[]): NamePart | undefined {
  if (words.some((word) => /^(?:first|given|forename|firstname)$/.test(word))) return "first";
  return words.some((word) => /^(?:last|family|surname|lastname)$/.test(word)) ? "last" : undefined;
}

/** Returns the token index after a greeting such as "yes, hello, so". */
function findGreetingEnd(turn: TokenizedTurn): number {
  const isGreetingWord = (word: string): boolean =>
    YES_WORDS.has(word) ||
    NO_WORDS.has(word) ||
    /^(?:hi|hello|hey|oh|ok|okay|sure|well|right|sorry|actually|just)$/.test(word);
  let index = 0;
  while (isGreetingWord(turn.getWord(index)) || (turn.isClaimed(index) && index < turn.length)) index++;
  return index;
}

/**
 * Whether a name can start at `index`. Without an introduction such as "my name is", requires `isRequested` and an
 * answer-initial position.
 */
function mayStartName(turn: TokenizedTurn, index: number, { isRequested, greetingEnd }: NameParseOptions): boolean {
  const word = turn.getWord(index);
  if (word === "this") return turn.getWord(index + 1) === "is";
  const followsCorrection =
    index > 1 && (CORRECTION_MARKERS(turn.words, index - 1) === 1 || CORRECTION_MARKERS(turn.words, index - 2) === 2);
  return isRequested && (index === greetingEnd || followsCorrection || /^(?:it|its|im|under|said)$/.test(word));
}

function readName(turn: TokenizedTurn, index: number, options: NameParseOptions): Name | undefined {
  const introductionLength = INTRODUCTIONS(turn.words, index);
  if (introductionLength === 0 && !mayStartName(turn, index, options)) return undefined;
  const prefixLength = introductionLength || NAME_PREFIXES(turn.words, index);
  const spoken = readNameWords(
    turn,
    TITLES.has(turn.getWord(index + prefixLength)) ? index + prefixLength + 1 : index + prefixLength,
    introductionLength > 0,
  );
  const { words, end } = applySpellings(turn, spoken);
  const endsCleanly =
    !turn.getJoinedWord(end) ||
    turn.isClaimed(end) ||
    turn.hasPhrase(NAME_TERMINATORS, { start: end, end: end + 1 }) ||
    CORRECTION_MARKERS(turn.words, end) > 0;
  if (words.length === 0 || words.length > MAX_NAME_WORDS || (introductionLength === 0 && !endsCleanly))
    return undefined;
  // Prevents "Smith, John" and "John and Mary" from being parsed as only their first word.
  const other = turn.skipWord(end, "and");
  if (prefixLength === 0 && words.length === 1 && isNameWord(turn, other, other, false)) return undefined;
  const part = getNamePart(turn.words.slice(index, index + introductionLength));
  const isSpelled = end > spoken.end;
  return {
    start: index,
    end: turn.skipWord(end, "speaking"),
    words,
    part,
    isIntroduced: introductionLength > 0,
    isSpelled,
  };
}
