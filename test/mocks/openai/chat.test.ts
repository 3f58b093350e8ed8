import OpenAI from "openai";
import { afterAll, expect, test } from "vitest";
import { OPENAI_KEY, startOpenAi } from "./server.ts";

const openai = await startOpenAi();
const { completions } = new OpenAI({ apiKey: OPENAI_KEY, baseURL: openai.settings.OPENAI_BASE_URL }).chat;
const baseRequest = { model: "gpt-6-luna", reasoning_effort: "none" } as const;
const messages = [{ role: "user" as const, content: "Yes, where is my order?" }];
const tools = [{ type: "function" as const, function: { name: "track" } }];

openai.registerIntent("where is my order", { calls: { name: "track", arguments: { id: 7 } } });
afterAll(() => openai.stop());

test("streams a tool call and the reply to its result through the OpenAI SDK", async () => {
  const { tool_calls } = await completions.stream({ ...baseRequest, messages, tools }).finalMessage();
  expect(tool_calls).toMatchObject([{ function: { name: "track", arguments: '{"id":7}' } }]);
  const history = [...messages, { role: "assistant" as const, tool_calls }];
  await expect(completions.create({ ...baseRequest, messages: history })).rejects.toThrow("followed by its one result");

  const result = { role: "tool" as const, tool_call_id: tool_calls![0]!.id, content: "shipped" };
  const stream = completions.stream({ ...baseRequest, messages: [...history, result], tools });
  expect(await stream.finalContent()).toBe("The result is shipped");
});
