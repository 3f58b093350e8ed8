import { isNumberWord } from "../../../director/nlu/entities/cardinal.ts";
import { createPhraseSet, createWordSet, type PhraseSet } from "../../../director/nlu/lexicon.ts";
import type { TokenizedTurn } from "../../../director/nlu/tokenized-turn.ts";
import { tokenizeWords } from "../../../director/nlu/tokens.ts";
import { HESITATIONS, NO_WORDS, QUESTION_WORDS, YES_WORDS } from "../../../director/nlu/word-lists.ts";
import { expectsYesOrNo } from "../../turn/backchannel.ts";
import type { Assessment, DelayTier } from "./assessment.ts";
import type { EndpointingContext } from "./context.ts";

/** Words that cannot end an English sentence. */
const NON_FINAL_WORDS =
  createWordSet(`a an the my your our their and but or because cause if unless although whether than
  i im ive id ill its thats theres whats youre weve theyre lets very every thank`);
const PREPOSITIONS = createWordSet(
  "to of for with from at about into between by as until till via per regarding in on",
);
const AUXILIARIES = createWordSet(
  "is are was were am be been do does did have has had will would can could should shall",
);
const NEGATED_AUXILIARIES = createWordSet(
  "dont doesnt didnt isnt arent wasnt cant couldnt wont wouldnt havent hasnt not",
);
const SUBJECTS = createWordSet("i we you he she they it that there this");
/** Words that usually take an object or a complement. */
const TRANSITIVE_WORDS =
  createWordSet(`need needed want wanted wanna like gonna going trying wondering hoping looking get got
  make give send lost just also some another we they he she since when where which around maybe probably
  extension`);
const INFINITIVE_VERBS = createWordSet(
  "know ask check schedule reset transfer change update order report open set see find",
);
const ATTRIBUTIVE_ADJECTIVES = createWordSet("new next local current debit credit");
const IDIOMATIC_ENDINGS =
  createPhraseSet(`think/hope/guess/believe/suppose/or so, love to, please/thatll/will/should do,
  log/logged/logging/sign/signed/signing/check/checked/checking/come/coming/get/walk/plugged/drop/pop/it/me in,
  log/turn/turned/turning/switch/switched/go/going/come/carry/move/later/it/is/stays on`);
const REPAIR_MARKERS =
  createPhraseSet(`i mean/meant, actually, no wait/sorry, oh wait/no, wait no, make that, scratch that,
  or rather, you know, let me, yes but, spelled/spelt`);
const HOLD_REQUESTS = createPhraseSet(`hold/hang on, one/a moment/sec/second/minute, bear with me, lets see, wait,
  let me see/think/check/look/find/get/grab/pull`);
const MAX_WORDS_AFTER_HOLD_REQUEST = 4;
/**
 * Maximum distance in words between a fronted "what" or "all" and the final verb or preposition that it is the object
 * of.
 */
const MAX_GAP_DISTANCE = 8;

/** Whether the transcript ends in "um" or "uh". `Turn` drops hesitations, so this reads the text after its last token. */
export function endsWithHesitation(turn: TokenizedTurn): boolean {
  const lastToken = turn.tokens.at(-1);
  const trailingWords = tokenizeWords(turn.text.slice(lastToken ? lastToken.offset + lastToken.sourceText.length : 0));
  // The parser replaces "mm-hmm" with one token that covers only its first half.
  const isFirstHalf = lastToken !== undefined && HESITATIONS.has(lastToken.sourceText.toLowerCase());
  return trailingWords.slice(isFirstHalf || lastToken?.sourceText.toLowerCase() === "nuh" ? 1 : 0).length > 0;
}

/** Detects "hold on" and "let me check" near the end of a turn that has no answer after them. */
export function assessHoldRequest({
  turn,
  extractedValues,
  intentMatch,
  decision,
}: EndpointingContext): Assessment | undefined {
  const answerEnd = Math.max(
    0,
    ...[...extractedValues.values(), intentMatch].flatMap(({ spans }) => spans.map(({ end }) => end)),
  );
  for (let index = turn.length - 1; index >= answerEnd; index--) {
    const length = HOLD_REQUESTS(turn.words, index);
    const trailingWords = turn.words.slice(index + length);
    if (length === 0 || trailingWords.length > MAX_WORDS_AFTER_HOLD_REQUEST) continue;
    const isRequest = /^(?:let|hold|hang|bear)$/.test(turn.getWord(index))
      ? !trailingWords.some((word) => QUESTION_WORDS.has(word))
      : trailingWords.every((word) => word === "please") &&
        !/^(?:cant|cannot|to|ill|can|for|in)$/.test(turn.getWord(index - 1));
    if (isRequest)
      return { tier: "incomplete", reason: "hold-request", needsManyWords: decision.confirmed === undefined };
  }
  return undefined;
}

/** Detects an English turn that stops inside a phrase. */
export function assessUnfinishedPhrase(context: EndpointingContext): Assessment | undefined {
  const tier = endsInsideMatch(context) ? undefined : getUnfinishedTier(context);
  return tier && { tier, reason: "unfinished-phrase" };
}

/** Whether the last word belongs to a value or an example, as in "signing in" and "ten am". */
function endsInsideMatch({ turn, extractedValues, intentMatch }: EndpointingContext): boolean {
  const values = [...extractedValues].filter(([{ type }]) => type !== "boolean").flatMap(([, { spans }]) => spans);
  // A yes/no match that selects an edge spans its entire clause, even if the clause is incomplete.
  const examples = [intentMatch.edge, ...intentMatch.globals].flatMap((intent) => intent?.examples ?? []);
  const endsWithExample = examples.some((example) => tokenizeWords(example).at(-1) === turn.getWord(turn.length - 1));
  return [...values, ...(endsWithExample ? intentMatch.spans : [])].some(({ end }) => end === turn.length);
}

function getUnfinishedTier({ turn, input, isOpenQuestion }: EndpointingContext): DelayTier | undefined {
  const lastWord = turn.getWord(turn.length - 1);
  const previousWord = turn.getWord(turn.length - 2);
  const followsYesOrNo = (index: number): boolean =>
    YES_WORDS.has(turn.getWord(index - 1)) || NO_WORDS.has(turn.getWord(index - 1));
  // "Actually" also ends a finished sentence: "that's all, actually".
  if (lastWord === "actually" && turn.length > 2 && !followsYesOrNo(turn.length - 1)) return "extended";
  if (endsWithPhrase(turn, REPAIR_MARKERS)) return isAfterthought(turn) ? undefined : "incomplete";
  const followsValue = turn.isClaimed(turn.length - 2) || isNumberWord(previousWord);
  if (/^(?:no|sorry)$/.test(lastWord) && followsValue) return "likely-incomplete";
  const isYesNoNode = expectsYesOrNo(input.request);
  if (!isOpenQuestion && isShortAnswer(turn, isYesNoNode)) return undefined;
  if (/^(?:that|this|it|there|not|thatll)$/.test(lastWord) && followsYesOrNo(turn.length - 1))
    return "likely-incomplete";
  if (lastWord === "think" && previousWord === "i") return "extended";
  if (NEGATED_AUXILIARIES.has(lastWord) && isOpenQuestion) return "extended";
  if (isYesNoNode && lastWord === "to" && /^(?:like|want)$/.test(previousWord)) return "extended";
  if (turn.length === 1 && /^(?:it|that|this)$/.test(lastWord)) return "likely-incomplete";
  if (NON_FINAL_WORDS.has(lastWord)) return "incomplete";
  if (/^(?:can|could|would|will|should|do|did)$/.test(previousWord) && /^(?:you|we)$/.test(lastWord))
    return "incomplete";
  if (endsWithPhrase(turn, IDIOMATIC_ENDINGS)) return undefined;
  if (lastWord === "so") return "likely-incomplete";

  const isFunctionWord = PREPOSITIONS.has(lastWord) || AUXILIARIES.has(lastWord);
  const expectsComplement =
    TRANSITIVE_WORDS.has(lastWord) ||
    (previousWord === "to" && INFINITIVE_VERBS.has(lastWord)) ||
    (ATTRIBUTIVE_ADJECTIVES.has(lastWord) && /^(?:a|the|my|your)$/.test(previousWord));
  if (!isFunctionWord && !expectsComplement) return undefined;
  if (turn.length === 1 && /^(?:maybe|probably|when|where|which)$/.test(lastWord)) return "extended";
  if (hasFrontedObject(turn)) return "sentence";
  if (/^(?:i|id|we|would)$/.test(previousWord) && /^(?:like|need|want)$/.test(lastWord) && !isYesNoNode)
    return "incomplete";
  const isAmbiguous = !isFunctionWord || /^(?:in|on|do|did)$/.test(lastWord) || /\?\s*$/.test(turn.text);
  return isAmbiguous ? "likely-incomplete" : "incomplete";
}

export function endsWithPhrase(turn: TokenizedTurn, phrases: PhraseSet): boolean {
  return [1, 2, 3].some((length) => length <= turn.length && phrases(turn.words, turn.length - length) === length);
}

/**
 * Detects phrases such as "do you know" and "how is it spelled", which end in a repair marker but start no
 * self-correction.
 */
function isAfterthought(turn: TokenizedTurn): boolean {
  return hasFrontedObject(turn) || /^(?:do|if)$/.test(turn.getWord(turn.length - 3));
}

/**
 * Whether `turn` is a complete short answer: "yes it is", "I do", "no I don't". Excludes sentence prefixes such as "no
 * it is" and "no that was".
 */
function isShortAnswer(turn: TokenizedTurn, isYesNoNode: boolean): boolean {
  const verb = turn.getWord(turn.length - 1);
  const subjectIndex =
    turn.length - (/^(?:sure|certainly|definitely|really)$/.test(turn.getWord(turn.length - 2)) ? 3 : 2);
  if (!SUBJECTS.has(turn.getWord(subjectIndex))) return false;
  const precedingWords = turn.words.slice(0, subjectIndex);
  if (NEGATED_AUXILIARIES.has(verb)) return true;
  if (!AUXILIARIES.has(verb) || precedingWords.some((word) => NO_WORDS.has(word))) return false;
  if (turn.getWord(subjectIndex) === "that" && /^(?:is|was|will|would)$/.test(verb)) return false;
  const isBare = precedingWords.length === 0 && isYesNoNode && !/^(?:would|have|was)$/.test(verb);
  const isAffirmation = (word: string): boolean =>
    YES_WORDS.has(word) || /^(?:oh|sure|i|think|believe|guess)$/.test(word);
  return isBare || (precedingWords.length > 0 && precedingWords.every(isAffirmation));
}

/** Whether the turn contains a fronted object, as in "what is this for" and "that's all I need". */
function hasFrontedObject(turn: TokenizedTurn): boolean {
  const lastIndex = turn.length - 1;
  for (let index = lastIndex - 2; index >= Math.max(0, lastIndex - MAX_GAP_DISTANCE); index--) {
    const word = turn.getWord(index);
    if (/^(?:and|but|so|because)$/.test(word)) return false;
    const isRelativeHead =
      /^(?:all|everything|one|number)$/.test(word) && /^(?:i|im|we|that)$/.test(turn.getWord(index + 1));
    // "How long does" and "what time is" have no subject yet.
    const lacksSubject = index === lastIndex - 2 && !SUBJECTS.has(turn.getWord(index + 1));
    const isInfinitive =
      turn.getWord(lastIndex) === "to" && /^(?:need|want|have|like)$/.test(turn.getWord(lastIndex - 1));
    if (isRelativeHead || (QUESTION_WORDS.has(word) && !lacksSubject && !isInfinitive)) return true;
  }
  return false;
}
