import { createPhraseSet, createWordSet } from "./lexicon.ts";

export const HESITATIONS = createWordSet("um umm uh uhh uhm er erm err ah ahh eh hm hmm hmmm mm mmm");

export const NEGATORS =
  createWordSet(`not never cannot dont doesnt didnt isnt arent wasnt werent cant couldnt wont wouldnt
  shouldnt havent hasnt hadnt aint mustnt neednt`);

/** Stop words, which can be adjacent to a value without changing its meaning. */
export const STOP_WORDS =
  createWordSet(`a an the i im id ill ive me my mine we wed well weve were us our you youd your it its itll
  itd that thats thatll thatd this there theres therell here is am are was be been being will would should shall can
  could do does did have has had got get go going gonna to for of on at in by with from as and so then just only
  please thanks thank cheers oh ok okay alright right like want wanted wanting wanna need needed needing prefer
  preferably ideally love hoping hope looking planning plan think thinking guess say lets let make put set take try
  use about around approximately roughly exactly total altogether all fine good great perfect best ideal nice lovely
  works work suits suit sounds possible if very much really hi hello hey sir maam kindly now`);

/** Task words that are treated as stop words unless an edge or a global uses them. */
export const DOMAIN_STOP_WORDS =
  createWordSet(`book booking reserve reservation schedule appointment table come coming arrive arriving
  leave leaving visit stay staying choose pick require date day time number option sharp exact see look find search show check send keep wish
  interested available depart travel fly use ahead up some quite preferable choice`);

export const YES_WORDS = createWordSet("yes yeah yea yep yup yah ya aye yeh yess affirmative");
export const NO_WORDS = createWordSet("no nope nah naw negative");
export const QUESTION_WORDS = createWordSet("what whats when whens where wheres which who whos whose why how hows");

/** Common words that cannot be part of a name, an address or a unit noun. */
const OTHER_COMMON_WORDS =
  createWordSet(`but or nor because also too he she they them him her his their these those some any
  anything something nothing someone somebody anyone everything else other another more less than again still yet
  already actually sorry pardon excuse repeat wait hold hang moment second minute know tell speak talk talking help
  hear heard understand mean meant said ask give call calling called speaking name names spelled spelt spell maybe
  perhaps probably sure correct wrong incorrect rather instead until till before after between up out over off back
  down into under may might must bye goodbye stop cancel change agent operator human person representative manager
  huh see today tomorrow yesterday next last first later soon enough ago though each per question forget remember
  nevermind mind whatever urgent important ready late busy free lost
  broken bad sick afraid unsure dunno private  personal`);

export function isCommonWord(word: string): boolean {
  return [STOP_WORDS, OTHER_COMMON_WORDS, NEGATORS, YES_WORDS, NO_WORDS, QUESTION_WORDS].some((set) => set.has(word));
}

/** Idioms in which "no", "not", "one" or "second" is not a negator or a number. */
export const IDIOMS = createPhraseSet(`no worries/problem/problems/prob/probs/rush/hurry/doubt/bother/trouble,
  not a problem/bother, not to worry, why not, why dont we/you/i, dont see why not, cant/cannot wait, dont worry,
  dont/wouldnt mind, do/would not mind, couldnt be better, if im not mistaken, if its not too much trouble,
  one/a moment/sec/second, just a minute, on second thought/thoughts, let me see/think/check, lets see, you know,
  good morning/afternoon/evening, first of all, one more time/thing/question, thanks a lot/million, if thats ok/okay`);

export const HEDGES =
  createPhraseSet(`maybe, perhaps, possibly, might, unsure, dunno, depends, no idea/clue, hard to say,
  not sure/certain, not really/quite/too/so/entirely/totally/completely/exactly sure/certain, who knows,
  dont/not know/remember/recall, dont/not really/quite know/remember/recall, havent/not decided,
  cant/cannot remember/recall/say/tell/decide, cant/cannot really remember/recall/say/tell, yes and/or no,
  rather not say, dont want to say`);

/** Phrases that introduce a self-correction. */
export const CORRECTION_MARKERS =
  createPhraseSet(`no, nope, sorry, actually, wait, oops, correction, i mean/meant, or rather/actually/no,
  rather, make that/it, scratch/strike that, change that to, hang/hold on, my mistake/bad, on second thought/thoughts`);
