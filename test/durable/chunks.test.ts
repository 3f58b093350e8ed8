import { expect, test } from "vitest";
import { joinChunks, splitIntoChunks } from "../../worker/durable/chunks.ts";

test("round-trips a string when a chunk boundary splits a surrogate pair", () => {
  const text = `a${"😀".repeat(300_000)}`;
  const chunks = splitIntoChunks(text, { prefix: "log:", digitCount: 3, firstIndex: 9 });
  expect(chunks.map(([key]) => key)).toEqual(["log:009", "log:010"]);
  expect(joinChunks(chunks).get("log:") === text).toBe(true);
});

test("joinChunks separates strings whose key prefixes contain digits", () => {
  const entries = Object.entries({ "call/log/00/00": "a", "call/log/00/01": "bc", "call/log/01/00": "d" });
  expect(Object.fromEntries(joinChunks(entries))).toEqual({ "call/log/00/": "abc", "call/log/01/": "d" });
});
