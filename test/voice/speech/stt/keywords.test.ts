import { expect, test } from "vitest";
import { limitKeywords } from "../../../../worker/voice/speech/stt/keywords.ts";

test("limitKeywords removes duplicates, blanks and the characters that OpenAI rejects", () => {
  expect(limitKeywords(["Acme", " acme ", "", "<>", "two\r\nlines"])).toEqual(["Acme", "two lines"]);
});

test("limitKeywords truncates the list to 100 terms", () => {
  const keywords = Array.from({ length: 150 }, (_, index) => `k${index}`);
  expect(limitKeywords(keywords)).toEqual(keywords.slice(0, 100));
});

test("limitKeywords skips a term that would exceed the byte limit", () => {
  expect(limitKeywords(["東京", "大阪府", "Nara"], 12)).toEqual(["東京", "Nara"]);
});
