import { OFFERS_MORE } from "../../../director/nlu/entities/closing.ts";
import { TITLES } from "../../../director/nlu/entities/name.ts";
import { NAME_HOMOGRAPHS } from "../../../director/nlu/entities/name-tokens.ts";
import { createPhraseSet, createWordSet, toSingular } from "../../../director/nlu/lexicon.ts";
import { asksForType } from "../../../director/nlu/slot-keywords.ts";
import type { TokenizedTurn } from "../../../director/nlu/tokenized-turn.ts";
import { isCommonWord, QUESTION_WORDS, STOP_WORDS } from "../../../director/nlu/word-lists.ts";
import type { Assessment } from "./assessment.ts";
import type { EndpointingContext } from "./context.ts";

const GREETINGS = createPhraseSet(`hi/hello/hey/hiya/howdy, hi/hello/hey there, good morning/afternoon/evening/day,
  how are you, how are you doing/today, thanks for taking my call, thank you for taking my call`);
const ACKNOWLEDGMENTS =
  createPhraseSet(`yes/yeah/yep/yup/sure/ok/okay/alright/well/so/oh/right/certainly, all right, of course,
  sure thing, yes/yeah please/sir/maam, yes/yeah there is, yes/yeah i do/have/can`);
const EXPLICIT_INTRODUCTIONS = createPhraseSet(
  "my name/names, my name is, my first/last/full name is, the names, name is",
);
const IMPLICIT_INTRODUCTIONS = createPhraseSet("this is, its, it is, im, i am");
/** Common words that may be part of a self-introduction: "Dana here, calling from Acme". */
const INTRODUCTION_WORDS = createWordSet("is a my name first last here speaking calling from with at and i im");
const MAX_NAME_WORD_COUNT = 6;
const PREAMBLES =
  createPhraseSet(`i have/had/got a question/problem, i have/had/got a quick question, ive got a question/problem,
  quick question, heres the thing, i was wondering, one more thing/question, just one more thing/question`);
const REQUEST_MARKERS =
  createPhraseSet(`need/needed/want/wanted/wanna/like/please/wondering/hoping/trying/looking/calling,
  can/could/would/will/do you/i, what/whats/when/where/which/how/why`);
const MAX_NOUN_PHRASE_LENGTH = 7;

/** Detects a turn that so far has only a greeting, an acknowledgment or the caller's name. */
export function assessOpening(context: EndpointingContext): Assessment | undefined {
  const { turn, intentMatch, extractedValues, expectedTargets, isOpenQuestion, parseContext } = context;
  if (intentMatch.spans.length > 0 || parseContext.previous !== undefined) return undefined;
  const hasAnswer = [...extractedValues.keys()].some(
    (target) => target.type !== "name" || expectedTargets.includes(target),
  );
  if (hasAnswer) return undefined;
  const { end, hasGreeting } = skipGreetings(turn);
  const expectsName = expectedTargets.some(({ type }) => type === "name") || asksForType(context.prompt, "name");
  if (end === turn.length) {
    const expectsContent = isOpenQuestion || expectedTargets.length > 0;
    if (!expectsContent && !hasGreeting) return undefined;
    // "Hello?" is a check that the call is still connected.
    if (/\?\s*$/.test(turn.text)) return { tier: "extended", reason: "introduction" };
    const reason = hasGreeting ? "introduction" : "lead-in";
    // "Yes" can be a complete answer to "Do you have your number?", but not to "What is your number?"
    const tier = context.prompt.words.some((word) => QUESTION_WORDS.has(word)) ? "incomplete" : "likely-incomplete";
    return { tier, reason, needsManyWords: hasGreeting && isOpenQuestion };
  }
  if (!expectsName && isIntroduction(turn, skipSmallTalk(turn, end, hasGreeting), hasGreeting)) {
    return { tier: "incomplete", reason: "introduction", needsManyWords: true };
  }
  const isPreamble =
    (isOpenQuestion || context.prompt.hasPhrase(OFFERS_MORE)) && PREAMBLES(turn.words, end) === turn.length - end;
  return isPreamble ? { tier: "likely-incomplete", reason: "lead-in" } : undefined;
}

/** Whether the caller introduced themselves and stated a problem, but has not yet made a request. */
export function isAwaitingRequest({ turn, isOpenQuestion }: EndpointingContext): boolean {
  const { end, hasGreeting } = skipGreetings(turn);
  return (
    isOpenQuestion && (hasGreeting || EXPLICIT_INTRODUCTIONS(turn.words, end) > 0) && !turn.hasPhrase(REQUEST_MARKERS)
  );
}

/** Whether the turn only names the expected value: "my phone number", "the amount of the bill". */
export function isValueLeadIn({ turn, prompt, expectedTargets }: EndpointingContext): boolean {
  const words = turn.words.slice(skipGreetings(turn).end);
  const start = words.findIndex((word) => /^(?:my|the|our)$/.test(word));
  const phrase = words.slice(start + 1);
  if (start < 0 || phrase.length > MAX_NOUN_PHRASE_LENGTH) return false;
  const topicWords = new Set([...prompt.words, ...expectedTargets.flatMap(({ topic }) => topic.name)].map(toSingular));
  const isTopicWord = (word: string): boolean =>
    topicWords.has(toSingular(word)) && (word === "name" || !isCommonWord(word));
  const isNounPhraseWord = (word: string): boolean =>
    isTopicWord(word) || !isCommonWord(word) || /^(?:of|on|for|the|my|best|first|last)$/.test(word);
  return (
    words.slice(0, start).every((word) => STOP_WORDS.has(word) && !/^(?:need|want|like)$/.test(word)) &&
    phrase.some(isTopicWord) &&
    phrase.every(isNounPhraseWord)
  );
}

function skipGreetings(turn: TokenizedTurn): { end: number; hasGreeting: boolean } {
  let end = 0;
  let hasGreeting = false;
  for (;;) {
    const greetingLength = GREETINGS(turn.words, end);
    const length = greetingLength || ACKNOWLEDGMENTS(turn.words, end);
    if (length === 0) return { end, hasGreeting };
    hasGreeting ||= greetingLength > 0;
    end += length;
  }
}

/** Returns the index of "my name is" if only small talk and the agent's name precede it, and otherwise `start`. */
function skipSmallTalk(turn: TokenizedTurn, start: number, hasGreeting: boolean): number {
  for (let index = start; index < turn.length; index += GREETINGS(turn.words, index) || 1) {
    if (EXPLICIT_INTRODUCTIONS(turn.words, index) > 0) return index;
    const word = turn.getWord(index);
    const isAgentName = hasGreeting && index === start && !isCommonWord(word);
    const isPleasantry = STOP_WORDS.has(word) && REQUEST_MARKERS(turn.words, index) === 0;
    if (!isAgentName && !isPleasantry && GREETINGS(turn.words, index) === 0 && !/^(?:doing|today)$/.test(word)) break;
  }
  return start;
}

/** Whether the words from `start` to the end of the turn are a self-introduction and nothing else. */
function isIntroduction(turn: TokenizedTurn, start: number, hasGreeting: boolean): boolean {
  if (hasGreeting && start === turn.length - 1 && /^(?:my|this)$/.test(turn.getWord(start))) return true;
  const explicitLength = EXPLICIT_INTRODUCTIONS(turn.words, start);
  const nameStart = start + (explicitLength || IMPLICIT_INTRODUCTIONS(turn.words, start));
  const rest = turn.words.slice(nameStart);
  const isNonName = (word: string): boolean => isCommonWord(word) && !(explicitLength > 0 && NAME_HOMOGRAPHS.has(word));
  const nameWords = rest.filter((word) => !INTRODUCTION_WORDS.has(word));
  if (nameWords.length > MAX_NAME_WORD_COUNT || nameWords.some(isNonName)) return false;
  // After "I", any other word is the verb of a new clause.
  const subjectIndex = rest.findIndex((word) => word === "i" || word === "im");
  if (subjectIndex >= 0 && rest.slice(subjectIndex).some((word) => !INTRODUCTION_WORDS.has(word))) return false;
  if (explicitLength > 0) return true;
  if (nameStart === start)
    return nameWords.length > 0 && /^(?:here|speaking|calling)$/.test(rest.at(-1) ?? "") && hasGreeting;
  if (nameWords.some((word) => TITLES.has(word))) return true;
  // "This is Dana" is an introduction, and "this is ridiculous" is not. Capitalization distinguishes them, if the STT
  // outputs it.
  if (/\p{Lu}/u.test(turn.text) && nameWords.length > 0) return turn.isCapitalized(turn.skipWord(nameStart, "a"));
  const hasParticiple = nameWords.some((word) => /.{3}(?:ed|ing)$/.test(word));
  return !hasParticiple && (hasGreeting || (turn.getWord(start) === "this" && nameWords.length > 1));
}
