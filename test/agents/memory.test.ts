import { expect, test } from "vitest";
import { type Exchange, measureSize, splitIntoExchanges, toTranscript } from "../../worker/agents/memory/exchange.ts";
import { renderMemoryId } from "../../worker/agents/memory/memory-id.ts";
import { trimExchanges } from "../../worker/agents/memory/trim.ts";

const exchanges: Exchange[] = Array.from({ length: 6 }, (_, index) => {
  const calls = Array.from({ length: index % 3 }, (_, call) => ({ id: `c${index}${call}`, name: "find", args: {} }));
  return {
    id: String(index),
    messages: [
      { role: "user", text: `Question ${index}` },
      ...(calls.length > 0 ? [{ role: "assistant" as const, text: "", toolCalls: calls }] : []),
      ...calls.map(({ id, name }) => ({ role: "tool" as const, id, name, ok: true, result: "Found it" })),
      { role: "assistant", text: `Answer ${index}` },
    ],
  };
});

test("trimExchanges never exceeds the limit, starts with a user message and pairs tool calls with results", () => {
  for (const type of ["messages", "tokens"] as const) {
    for (const firstExchange of [undefined, exchanges[0]]) {
      for (let max = 0; max < 80; max++) {
        const messages = trimExchanges(exchanges.toReversed(), { type, max }, firstExchange).flatMap(
          (exchange) => exchange.messages,
        );
        expect(measureSize(messages, type)).toBeLessThanOrEqual(max);
        expect(messages[0]?.role ?? "user").toBe("user");
        const toolCallIds = messages.flatMap((message: any) => message.toolCalls?.map(({ id }: any) => id) ?? []);
        expect(messages.flatMap((message: any) => message.id ?? [])).toEqual(toolCallIds);
      }
    }
  }
});

test("drop_oldest retains the newest exchanges, and drop_middle also retains the first", () => {
  const getRetainedIds = (firstExchange?: Exchange) =>
    trimExchanges(exchanges.toReversed(), { type: "messages", max: 7 }, firstExchange).map(({ id }) => id);
  expect([getRetainedIds(), getRetainedIds(exchanges[0])]).toEqual([
    ["4", "5"],
    ["0", "5"],
  ]);
});

test("trimExchanges stops iterating at the limit", () => {
  function* generateExchanges() {
    for (let index = 0; ; index++) yield { ...exchanges[0]!, id: String(index) };
  }
  expect(trimExchanges(generateExchanges(), { type: "messages", max: 6 })).toHaveLength(3);
});

test("toTranscript omits tool messages, and splitIntoExchanges splits at user messages", () => {
  const turns = toTranscript({ exchanges: exchanges.slice(0, 2) });
  expect(turns.map(({ text }) => text)).toEqual(["Question 0", "Answer 0", "Question 1", "Answer 1"]);
  expect(splitIntoExchanges("call", [{ role: "assistant", text: "Hello" }, ...turns])).toEqual([
    { id: "call:0", messages: turns.slice(0, 2) },
    { id: "call:1", messages: turns.slice(2) },
  ]);
});

test("trimExchanges shortens a long first exchange to retain the newest", () => {
  const getRetainedTexts = (max: number) =>
    toTranscript({
      exchanges: trimExchanges([exchanges[3]!, exchanges[2]!], { type: "messages", max }, exchanges[2]),
    }).map(({ text }) => text);
  expect(getRetainedTexts(5)).toEqual(["Question 2", "Answer 2", "Question 3", "Answer 3"]);
  expect(getRetainedTexts(3)).toEqual(["Question 2", "Question 3", "Answer 3"]);
});

test.each<[string, object, string | undefined]>([
  ["user-{{ user }}", { user: 0 }, "user-0"],
  ["user-{{ user }}", {}, undefined],
  ["{{ shop }}:{{ user }}", { shop: "a", user: " " }, undefined],
  ["{{ 'user-' ~ user }}", {}, undefined],
  ["{{ chat or user }}", { user: "sam" }, "sam"],
  ["user-{{ user | default('guest') }}", {}, "user-guest"],
])("renderMemoryId renders %s with %j as %s", (template, scope, id) => {
  expect(renderMemoryId(template, scope as any)).toBe(id);
});
