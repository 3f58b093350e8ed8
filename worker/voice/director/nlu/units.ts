import { createWordGroups, toSingular } from "./lexicon.ts";

const UNIT_WORDS = {
  people: `people person guest passenger traveler traveller rider attendee diner participant member employee user staff
    pax ppl party group team seat ticket headcount folk worker engineer developer rep student visitor player`,
  adults: "adult grownup",
  children: "child children kid son daughter baby infant toddler minor teenager",
  companions: "friend others colleague",
  days: "day night",
  weeks: "week",
  months: "month",
  years: "year yr yrs age aged old",
  hours: "hour hr hrs",
  minutes: "minute min",
  rooms: "room suite",
  beds: "bed bedroom",
  baths: "bath bathroom",
  money: "$ £ € dollar buck pound quid euro usd gbp eur cent pence amount price budget cost salary income",
  percent: "% percent",
};

/** The unit of a quantity. */
export type Unit = keyof typeof UNIT_WORDS;

const UNITS = createWordGroups(UNIT_WORDS);
const COMPATIBLE_UNIT_PAIRS = new Set(["people adults", "adults people", "beds rooms", "rooms beds"]);
const SUBSET_UNIT_PAIRS = new Set(["people children", "people companions", "adults companions"]);

export function getUnit(word: string): Unit | undefined {
  return UNITS.get(toSingular(word));
}

/** Compares the `actual` unit with the `expected` one. `part` means a subset: "two children" is not the party size. */
export function compareUnits(expected: Unit | undefined, actual: Unit | undefined): "same" | "near" | "part" | "none" {
  if (expected === undefined || actual === undefined) return "none";
  if (expected === actual) return "same";
  if (COMPATIBLE_UNIT_PAIRS.has(`${expected} ${actual}`)) return "near";
  return SUBSET_UNIT_PAIRS.has(`${expected} ${actual}`) ? "part" : "none";
}
