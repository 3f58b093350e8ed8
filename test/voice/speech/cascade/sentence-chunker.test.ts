import { expect, test } from "vitest";
import { SentenceChunker, splitForTts } from "../../../../worker/voice/speech/cascade/sentence-chunker.ts";

function chunkDeltas(deltas: string[]) {
  const chunker = new SentenceChunker();
  return [...deltas.flatMap((delta) => chunker.push(delta)), ...chunker.end()];
}

test.each([
  [["Of course I can help with that, ", "so tell me, when is good? ", "Any day works."]],
  [["Yes, it is. ", "Bye."]],
  [["Dr. Lee is in at 9 a.m. today. ", "It costs $1,250.50 in all."]],
  [['She said "no." ', "J. Smith agreed."]],
  [["はい。", "どうぞ。"]],
])("produces the chunks %j regardless of delta boundaries", (chunks) => {
  expect(chunkDeltas([chunks.join("")])).toEqual(chunks);
  expect(chunkDeltas([...chunks.join("")])).toEqual(chunks);
});

test("splitForTts splits a fixed line only when it exceeds the request length limit", () => {
  expect(splitForTts("Hello there. How old are you?")).toHaveLength(1);
  for (const line of ["word ".repeat(1000), "x".repeat(5000)]) {
    const chunks = splitForTts(line);
    expect(chunks.join("")).toBe(line);
    expect(Math.max(...chunks.map(({ length }) => length))).toBeLessThanOrEqual(500);
  }
});
