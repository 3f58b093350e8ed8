import { describe, expect, test } from "vitest";
import { classifyUtterance, expectsYesOrNo, type UtteranceClass } from "../../../worker/voice/call/turn/backchannel.ts";
import type { DecisionRequest } from "../../../worker/voice/director/types.ts";
import { createSeededRandom } from "../../mocks/latency.ts";

/** Classification test cases. Utterances are separated by `|`. */
const CASES: [language: string | undefined, expected: UtteranceClass, utterances: string][] = [
  [undefined, "empty", "| |...|?"],
  [undefined, "hesitation", "um|Uh...|um, uh|Hmm.|er"],
  [
    "en",
    "backchannel",
    "mhm|Mm-hmm.|Uh-huh|uh huh|OK|O.K.|okay|all right|Right.|I see|got it|Thank you very much.|oh okay",
  ],
  ["en", "yes-no", "yes|Yeah.|yep|sure|correct|no|Nope.|uh-uh|yes please|okay yeah|no thank you|um yes|no no"],
  ["en", "yes-no", "I agree|that's fine|go ahead|Sounds good!|absolutely|I accept the terms|yes I do|fine by me"],
  ["en", "yes-no", "that would be wonderful|yeah let's go ahead and do that|oh that'd be lovely thanks"],
  ["en", "speech", "wait|stop|what|Huh?|no no no|yes but|yes and|okay wait|that's wrong|please|hello|constructor"],
  ["en", "speech", "I don't agree|yes I'd like to book a table|sure, how much is it|right away|no, Tuesday"],
  ["de", "hesitation", "ähm|Äh"],
  ["de", "backchannel", "ach so|Alles klar.|danke schön"],
  ["de-AT", "yes-no", "ja|Ja, bitte.|nein danke|einverstanden"],
  ["de", "speech", "Moment|ja aber|nein nein nein"],
  ["es", "backchannel", "vale|ajá|muchas gracias"],
  ["Spanish", "yes-no", "Sí.|sí, por favor|de acuerdo|no gracias"],
  ["es", "speech", "espere|sí pero"],
  ["fr", "hesitation", "euh"],
  ["fr", "backchannel", "D’accord.|je vois|merci beaucoup"],
  ["fr", "yes-no", "oui|oui, s'il vous plaît|non merci|j'accepte"],
  ["it", "backchannel", "ho capito|grazie mille"],
  ["it", "yes-no", "sì|va bene|no grazie"],
  ["nl", "backchannel", "oké|dank u wel"],
  ["nl", "yes-no", "ja hoor|dat klopt|nee"],
  ["pt-BR", "backchannel", "entendi|tá|muito obrigada"],
  ["pt", "yes-no", "sim|não, obrigado|pode ser"],
  ["ja", "backchannel", "OK|mhm"],
  ["ja", "speech", "待って|sure"],
];

describe("classifyUtterance", () => {
  const rows = CASES.flatMap(([language, expected, utterances]) =>
    utterances.split("|").map((text) => ({ language, expected, text })),
  );

  test.each(rows)("classifies $text in $language as $expected", ({ text, language, expected }) => {
    expect(classifyUtterance(text, language)).toBe(expected);
  });

  test("classifies any run of acknowledgments as speech once it contains an objection", () => {
    const random = createSeededRandom(5);
    const pickOne = (items: string[]): string => items[Math.floor(random() * items.length)] ?? "";
    for (let iteration = 0; iteration < 300; iteration++) {
      const phrases = Array.from({ length: 1 + (iteration % 4) }, () =>
        pickOne(["okay", "yeah", "mhm", "sure", "I see"]),
      );
      expect(classifyUtterance(phrases.join(" "), "en"), phrases.join(" ")).toMatch(/^(?:backchannel|yes-no)$/);
      const index = Math.floor(random() * (phrases.length + 1));
      const text = phrases.toSpliced(index, 0, pickOne(["wait", "stop", "but", "what", "cancel"])).join(" ");
      expect(classifyUtterance(text, "en"), text).toBe("speech");
    }
  });
});

describe("expectsYesOrNo", () => {
  const locale = { today: "2027-03-09", timezone: "UTC", region: "US" };
  const buildChoices = (...examples: string[]) => [{ id: "choice", condition: "", examples }];
  const options = ["Yes", "No"].map((label) => ({ label, value: label }));

  test.each<[string, Partial<DecisionRequest>, boolean]>([
    ["a read-back", { readBack: "Dana" }, true],
    ["a read-back of false", { readBack: false }, true],
    ["a boolean variable", { variables: [{ name: "consent", type: "boolean" }] }, true],
    ["Yes and No options", { variables: [{ name: "consent", type: "string", options }] }, true],
    ["an edge with an agreement", { edges: buildChoices("I agree") }, true],
    ["an edge whose example starts with yes", { edges: buildChoices("yes, cancel it") }, true],
    ["a German edge", { edges: buildChoices("ja"), locale: { ...locale, language: "de" } }, true],
    ["other edges", { edges: buildChoices("billing", "no signal") }, false],
    ["a global with a yes", { globals: buildChoices("yes") }, false],
    ["a date variable", { variables: [{ name: "day", type: "date" }] }, false],
  ])("for %s", (_description, overrides, expected) => {
    const request: DecisionRequest = {
      scope: "turn",
      nodeId: "ask",
      locale,
      variables: [],
      edges: [],
      globals: [],
      ...overrides,
    };
    expect(expectsYesOrNo(request)).toBe(expected);
  });
});
