import { createPhraseSet } from "../lexicon.ts";
import type { TokenizedTurn } from "../tokenized-turn.ts";
import { NO_WORDS } from "../word-lists.ts";

export const OFFERS_MORE = createPhraseSet("anything/something else/more/further, any other/more");

/** The predicate of "that's all" in any tense, and farewells. */
const CLOSING_PHRASES = createPhraseSet(`thats/is/was/be all/it/everything,
  thats/is/was/be actually/about/really/probably/basically all/it/everything, thats/is/was/be pretty much all/it/everything,
  all/everything i/we need/needed/want/wanted/have/had, all/everything that i/we need/needed/want/wanted/have/had,
  thats/its/is/was all/everything/what i/we need/needed/wanted/have/had, thats/is/was all that i/we need/needed/wanted,
  thats/its/is/was actually/really all/everything/what i/we need/needed/wanted, do/does/cover/covers it, nothing else/more,
  bye/goodbye, have a good/great/nice/wonderful/lovely day/one/night/evening/weekend/afternoon`);
const CLOSING_FILLERS =
  createPhraseSet(`no/nope/nah, oh/ok/okay/alright/well/so/and/then/actually, sir/maam, i/we think/guess/believe,
  that/thatll/it/itll/this/will/would/should/was/is/thats/its/gonna, going to, for today/now/me, today, right now,
  at the moment, at this time, thanks, thank you, so/very much, for your/the help/time, for all your/the help, you too, you,
  i appreciate it/that, i appreciate your/the help, youve been very/so helpful, youve been helpful/great`);

/** Whether the whole turn declines an offer of more help: "no, that was going to be it for today, thanks". */
export function isClosingStatement(turn: TokenizedTurn): boolean {
  let hasClosing = NO_WORDS.has(turn.getWord(0));
  for (let index = 0; index < turn.length;) {
    const closingLength = CLOSING_PHRASES(turn.words, index);
    const fillerLength = CLOSING_FILLERS(turn.words, index);
    if (closingLength + fillerLength === 0) return false;
    hasClosing ||= closingLength > 0;
    index += Math.max(closingLength, fillerLength);
  }
  return hasClosing && !turn.text.includes("?") && !/^(?:is|was|will|would|should)$/.test(turn.getWord(0));
}
