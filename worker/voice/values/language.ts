export const DIGIT_NAMES = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];

const NAMED_LANGUAGES =
  "ar bg bn ca cs da de el en es fa fi fr he hi hr hu id it ja ko ms nl no pl pt ro ru sk sv sw ta th tr uk ur vi zh";

let codesByName: Map<string, string> | undefined;

/**
 * Returns the language code for `language`, which may be a tag ("pt-BR") or an English name ("Spanish"). Defaults to
 * English.
 */
export function getLanguageCode(language: string | undefined): string | undefined {
  const words = (language ?? "").toLowerCase().match(/\p{L}+/gu) ?? ["en"];
  if (/^[a-z]{2,3}$/.test(words[0])) return words[0];
  codesByName ??= buildLanguageCodeMap();
  return words.map((word) => codesByName?.get(word)).find((code) => code !== undefined);
}

export function isEnglish(language: string | undefined): boolean {
  return getLanguageCode(language) === "en";
}

function buildLanguageCodeMap(): Map<string, string> {
  const names = new Intl.DisplayNames("en", { type: "language" });
  return new Map(NAMED_LANGUAGES.split(" ").map((code) => [(names.of(code) ?? code).toLowerCase(), code]));
}
