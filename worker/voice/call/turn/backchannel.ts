import { readYesNo } from "../../director/nlu/entities/yes-no.ts";
import { createPhraseSet, createWordSet, type PhraseSet } from "../../director/nlu/lexicon.ts";
import { createParseContext } from "../../director/nlu/parse-context.ts";
import { tokenizeWords } from "../../director/nlu/tokens.ts";
import { CORRECTION_MARKERS, NEGATORS } from "../../director/nlu/word-lists.ts";
import type { DecisionRequest, Locale } from "../../director/types.ts";
import { getLanguageCode, isEnglish } from "../../values/language.ts";

export type UtteranceClass = "empty" | "hesitation" | "backchannel" | "yes-no" | "speech";

/** Lexicon phrase classes. A `filler` ("please", "well", "sir") is meaningful only with another phrase. */
const PHRASE_CLASSES = ["yes", "no", "backchannel", "hesitation", "filler"] as const;
type PhraseClass = (typeof PHRASE_CLASSES)[number];
type Lexicon = Record<PhraseClass, PhraseSet>;

/** Maximum word count for lexicon matching. A longer utterance is always classified as speech. */
const MAX_WORD_COUNT = 16;
/** Maximum word count of a possible affirmation in a language with no lexicon. */
const MAX_UNKNOWN_WORD_COUNT = 2;
/** Maximum number of negations in a yes/no answer. More, as in "no no no", indicate an objection. */
const MAX_NO_COUNT = 2;
/** Trailing words that indicate that an agreement is the start of a longer sentence. */
const CONTINUATION_WORDS = createWordSet("and so if i im id a an the my to for with need want like hello hi hey");
/** Placeholder locale. The yes/no parser handles no dates or phone numbers, so its result is locale-independent. */
const ENGLISH_LOCALE: Locale = { today: "2000-01-01", timezone: "UTC", region: "US" };

/** Language-independent phrases, in tokenized form: lowercase, without accents or apostrophes. */
const SHARED_PHRASES: Record<PhraseClass, string> = {
  yes: "",
  no: "",
  backchannel: `mhm/mhmm/mmhm/mmhmm/mhum/uhhuh/uhuh/ahuh/aha/ahah/aja, m/mm/mmm/um/hm hm/hmm/hum/hmmm, uh/ah huh/hum/ha,
    ok/okay/okey/okej/oke/kay/mkay, o k`,
  hesitation: "uh/uhh/uhm/umm/ehm/eh/ah/ahh/hm/hmm/hmmm/mm/mmm",
  filler: "",
};

const PHRASES_BY_LANGUAGE: Record<string, Record<PhraseClass, string>> = {
  en: {
    yes: `yes/yeah/yea/yep/yup/yah/ya/yeh/aye/affirmative, sure, sure thing, for sure, correct, exactly, precisely,
      absolutely, definitely, certainly, totally, indeed, true, agreed, confirmed, accepted, of course, by all means,
      agree/accept/consent/confirm/approve/proceed, i/we agree/accept/consent/confirm/approve/authorize/authorise,
      i/we do agree/accept/consent, i/we agree/consent to/with that/this/it, i/we accept/confirm/authorize that/this/it,
      i/we agree/consent to the/those/these terms, i/we accept the/those/these terms,
      go ahead, go right ahead, you can/may go ahead, go for it, do it/that, please do, lets do it/that, lets go, deal,
      its a deal, you bet, you got it, why not, no problem/problems/worries/objection/objections, not a problem, fine,
      fine by/with me, all good, thats/its/sounds/looks/seems fine/good/great/perfect/right/correct/ok/okay/alright/true,
      thats/its all right, that/it is/sounds/looks/seems fine/good/great/perfect/right/correct/ok/okay/alright/true,
      thatd/thatll/itll be fine/good/great/perfect/ok/okay, that/it would/will be fine/good/great/perfect/ok/okay,
      sounds like a plan, works, that/it works, thatll/will do/work, that will/would do/work, youre right,
      im fine/ok/okay/good/happy with that/it/this, i am fine/ok/okay/good/happy with that/it/this, im in,
      im happy/glad to, im happy/glad to proceed/agree/accept/continue, i give my consent/permission, book/charge/send it,
      i/we do/am/will/would/have/did/can/are, it/that is/does/was, i think/guess/suppose/believe so, i guess/suppose,
      id like/love that/to, i would like/love that/to, you have my consent/permission`,
    no: `no/nope/nah/naw/negative, nuh uh, not really/now/yet, no way, i/we dont/didnt/havent, i/we do not, im not,
      it isnt, i dont think so, absolutely/definitely/certainly not, of course not`,
    backchannel: `alright/alrighty/allright, all right, right, righto, i see, got it/you, gotcha, i got it, understood,
      i understand/know, makes sense, that makes sense, fair enough, thanks, thank you, cheers, oh/ooh, wow, cool, nice,
      good, great, perfect, excellent, wonderful, awesome, lovely, brilliant, interesting, go on, okey/okie dokey/dokie`,
    hesitation: "um/er/erm/err",
    filler: "please, well, so, and, then, sir/maam/madam, very, so/very much, a lot, for/by/with/to me",
  },
  de: {
    yes: `ja/jawohl/jo/jep/jup/doch, genau, richtig, korrekt, stimmt, das stimmt/passt/geht, passt, sicher, klar, na klar,
      naturlich, selbstverstandlich, gern/gerne, einverstanden, ich bin einverstanden, ich stimme zu, in ordnung,
      das ist richtig/korrekt/gut/ok/okay, das ist in ordnung, auf jeden fall, klingt gut, kein problem, absolut`,
    no: "nein/nee/ne/no, lieber nicht, auf keinen fall",
    backchannel:
      "ach so, achso, ach, oh, gut, alles klar, verstehe, ich verstehe, verstanden, danke, vielen dank, prima, super",
    hesitation: "ahm/ohm/aeh/aehm",
    filler: "bitte, also, na, dann, schon, sehr",
  },
  es: {
    yes: `si, claro, claro que si, correcto, es correcto, exacto, exactamente, por supuesto, desde luego, de acuerdo,
      estoy de acuerdo, acepto, confirmo, adelante, dale, asi es, eso es, esta bien, me parece bien, sin problema`,
    no: "no, claro que no, para nada, todavia no",
    backchannel:
      "vale, ya, ya veo, bueno, bien, entiendo, entendido, gracias, muchas gracias, perfecto, genial, oh, ujum",
    hesitation: "em/emm/este",
    filler: "por favor, pues, muy, senor/senora",
  },
  fr: {
    yes: `oui/ouais/si, bien sur, exactement, exact, absolument, tout a fait, cest ca/exact/bon/correct, volontiers,
      je suis daccord, jaccepte, je confirme, allez y, ca marche, ca me va/convient, pas de probleme/souci, certainement`,
    no: "non/nan, pas du tout, pas encore",
    backchannel: "daccord, je vois/comprends, entendu, compris, bien, bon, merci, parfait, super, voila, oh",
    hesitation: "euh/heu/hum/ben/bah",
    filler: "sil vous/te plait, alors, tres, beaucoup, monsieur/madame",
  },
  it: {
    yes: `si, certo, certamente, esatto, esattamente, giusto, corretto, assolutamente, daccordo, sono daccordo, accetto,
      confermo, va bene/benissimo, proceda, volentieri, nessun problema`,
    no: "no, assolutamente no, non ancora",
    backchannel: "capisco, capito, ho capito, bene, benissimo, gia, grazie, perfetto, ottimo, oh",
    hesitation: "em/emm/beh/mah",
    filler: "per favore/piacere, allora, mille, molto, signore/signora",
  },
  nl: {
    yes: `ja/jawel/jazeker/jep, zeker, klopt, dat klopt, precies, juist, correct, natuurlijk, absoluut, akkoord, graag,
      ik ga akkoord, is goed, dat is goed/prima/juist, doe maar, geen probleem, inderdaad`,
    no: "nee/neen, liever niet, nog niet",
    backchannel:
      "goed, prima, ik snap/begrijp het, begrepen, duidelijk, bedankt, dank u/je, dankuwel/dankjewel, top, oh",
    hesitation: "euh/um/uhmm",
    filler: "alstublieft/alsjeblieft, hoor, nou, wel, heel",
  },
  pt: {
    yes: `sim, claro, claro que sim, correto, exato, exatamente, isso, isso mesmo, com certeza, concordo, eu concordo/aceito,
      aceito, confirmo, de acordo, pode, pode ser, esta/ta bem/bom/certo, tudo bem, sem problema`,
    no: "nao, claro que nao, ainda nao",
    backchannel:
      "certo, ta, entendi, entendo, sei, pois, bom, obrigado/obrigada, perfeito, otimo, beleza, uhum/aham, oh",
    hesitation: "hum/ahn/ha/han",
    filler: "por favor, entao, muito, senhor/senhora",
  },
};

const lexiconCache = new Map<string, Lexicon>();

/**
 * Classifies speech that overlaps the agent's line. Only "speech" can be a turn regardless of its start time. A
 * `language` without a lexicon uses `SHARED_PHRASES`, such as "mhm" and "OK".
 */
export function classifyUtterance(text: string, language: string | undefined): UtteranceClass {
  const words = tokenizeWords(text);
  if (words.length === 0) return "empty";
  if (words.length > MAX_WORD_COUNT) return "speech";
  const classes = classifyPhrases(words, getLexicon(language));
  if (!classes) return isEnglish(language) && isBareAgreement(text) ? "yes-no" : "speech";
  const noCount = classes.filter((phraseClass) => phraseClass === "no").length;
  if (noCount > MAX_NO_COUNT) return "speech";
  // "I don't agree" is an objection, though both of its halves are in the lexicon.
  const isNegatedAgreement = classes.includes("yes") && noCount > 0 && words.some((word) => NEGATORS.has(word));
  if (isNegatedAgreement || words.at(-1) === "and") return "speech";
  // "Uh-uh" differs from two hesitations only by its hyphen.
  if (noCount > 0 || classes.includes("yes") || /\buh-uh\b/i.test(text)) return "yes-no";
  if (classes.includes("backchannel")) return "backchannel";
  return classes.includes("filler") ? "speech" : "hesitation";
}

/**
 * Whether `text`, which is classified as speech, may still be no more than a yes or a backchannel: it has only fillers,
 * or it is very short and its language has no lexicon.
 */
export function mayBeBackchannel(text: string, language: string | undefined): boolean {
  if (getLexiconKey(language)) {
    return classifyPhrases(tokenizeWords(text), getLexicon(language))?.every((kind) => kind === "filler") ?? false;
  }
  const segments = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)];
  return segments.filter(({ isWordLike }) => isWordLike).length <= MAX_UNKNOWN_WORD_COUNT;
}

/** Whether the node accepts a yes or a no as its answer. */
export function expectsYesOrNo({ readBack, variables, edges, locale }: DecisionRequest): boolean {
  if (readBack !== undefined || variables.some(({ type }) => type === "boolean")) return true;
  const labels = variables.flatMap(({ options = [] }) => options.map(({ label }) => label));
  const examples = edges.flatMap((edge) => edge.examples);
  // Only the first clause counts, so that "yes, cancel it" is a yes and "no signal" is not a no.
  return [...labels, ...examples].some(
    (phrase) => classifyUtterance(phrase.split(",")[0] ?? "", locale.language) === "yes-no",
  );
}

/** Whether the yes/no parser matches every word of `text` as agreement. Covers phrases that are not in the lexicon. */
function isBareAgreement(text: string): boolean {
  const parseContext = createParseContext(text, "", { locale: ENGLISH_LOCALE, variables: [] });
  const { words } = parseContext.turn;
  const answer = readYesNo(parseContext);
  if (answer?.value !== true || CONTINUATION_WORDS.has(words.at(-1) ?? "")) return false;
  if (parseContext.turn.hasPhrase(CORRECTION_MARKERS)) return false;
  const isExplained = (index: number): boolean => answer.spans.some(({ start, end }) => index >= start && index < end);
  return words.every((word, index) => isExplained(index) || /^(?:oh|ok|okay|well|please|thanks|thank|you)$/.test(word));
}

/** Segments `words` by longest match. Returns undefined if any word is outside `lexicon`. */
function classifyPhrases(words: string[], lexicon: Lexicon): PhraseClass[] | undefined {
  const classes: PhraseClass[] = [];
  for (let index = 0; index < words.length;) {
    const lengths = PHRASE_CLASSES.map((phraseClass) => lexicon[phraseClass](words, index));
    const maxLength = Math.max(...lengths);
    const phraseClass = PHRASE_CLASSES[lengths.indexOf(maxLength)];
    if (maxLength === 0 || !phraseClass) return undefined;
    classes.push(phraseClass);
    index += maxLength;
  }
  return classes;
}

/** Returns the key of `language` in `PHRASES_BY_LANGUAGE`, or an empty string if it has no lexicon. */
function getLexiconKey(language: string | undefined): string {
  const code = getLanguageCode(language) ?? "";
  return Object.hasOwn(PHRASES_BY_LANGUAGE, code) ? code : "";
}

function getLexicon(language: string | undefined): Lexicon {
  const key = getLexiconKey(language);
  const cached = lexiconCache.get(key);
  if (cached) return cached;
  const buildPhraseSet = (phraseClass: PhraseClass): PhraseSet =>
    createPhraseSet(`${SHARED_PHRASES[phraseClass]}, ${PHRASES_BY_LANGUAGE[key]?.[phraseClass] ?? ""}`);
  const lexicon = {
    yes: buildPhraseSet("yes"),
    no: buildPhraseSet("no"),
    backchannel: buildPhraseSet("backchannel"),
    hesitation: buildPhraseSet("hesitation"),
    filler: buildPhraseSet("filler"),
  };
  lexiconCache.set(key, lexicon);
  return lexicon;
}
