import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { callModel } from "../../worker/agents/model/call-model.ts";
import type { ModelRequest } from "../../worker/agents/run/services.ts";
import { MODEL_KEY, startModels } from "../mocks/models/server.ts";
import { containsText } from "./documents.ts";

const models = await startModels();
afterAll(() => models.close());

const PNG_BASE64 = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const tools = [
  { name: "find", description: "Finds", parameters: { type: "object", properties: { id: { type: "string" } } } },
];
const userMessage = { role: "user", text: "Where is A7?" } as const;

function requestModel(
  model: string,
  { settings, ...overrides }: Partial<ModelRequest> = {},
  env: object = models.settings,
) {
  const request = {
    system: "Be brief.",
    messages: [userMessage],
    tools,
    toolChoice: "auto",
    signal: new AbortController().signal,
  };
  return callModel(env as any, "workflow", {
    ...request,
    settings: { model, ...settings },
    ...overrides,
  } as ModelRequest);
}

describe.each([
  {
    provider: "openai",
    name: "gpt-6-luna",
    tuned: { reasoning: { effort: "medium" }, prompt_cache_key: "workflow", store: false },
    forced: { tool_choice: { type: "function", name: "find" } },
  },
  {
    provider: "anthropic",
    name: "claude-haiku-4-5",
    tuned: { thinking: { type: "enabled", budget_tokens: 4000 }, cache_control: { type: "ephemeral" } },
    forced: { tool_choice: { type: "tool", name: "find" } },
  },
  {
    provider: "google",
    name: "gemini-2.5-flash",
    tuned: { generationConfig: { thinkingConfig: { thinkingBudget: 4000 } } },
    forced: { toolConfig: { functionCallingConfig: { mode: "ANY", allowedFunctionNames: ["find"] } } },
  },
  {
    provider: "openrouter",
    name: "vendor/model",
    tuned: { reasoning: { max_tokens: 4000 }, cache_control: { type: "ephemeral" } },
  },
  { provider: "workers-ai", name: "@cf/vendor/model", tuned: { reasoning_effort: "medium" } },
  { provider: "custom", name: "llama", tuned: { reasoning_effort: "medium" } },
])(
  "$provider",
  ({
    provider,
    name,
    tuned: expectedOptions,
    forced: expectedToolChoice = { tool_choice: { type: "function", function: { name: "find" } } },
  }) => {
    const model = `${provider}/${name}`;

    test("sends provider-specific reasoning and cache options, and streams the reply after a tool round", async () => {
      const calls: [string, object][] = [
        ["find", { id: "A7" }],
        ["find", { id: "B2" }],
      ];
      const { requests } = models.registerModel(name, { thinking: "Look it up", calls }, { text: "It has shipped." });
      const settings = { thinkingTokens: 4000, cache: true };
      const reply = await requestModel(model, { settings });
      expect(reply.toolCalls).toMatchObject(calls.map(([name, args]) => ({ name, args })));
      expect(requests[0]).toMatchObject(expectedOptions);

      const results = reply.toolCalls.map(({ id }) => ({
        role: "tool",
        id,
        name: "find",
        ok: true,
        result: { state: "shipped" },
      }));
      const messages = JSON.parse(JSON.stringify([userMessage, { role: "assistant", ...reply }, ...results]));
      const deltas: string[] = [];
      const finalReply = await requestModel(model, { settings, messages, onDelta: (text) => deltas.push(text) });
      expect(deltas).toEqual(["It ", "has ", "shipped."]);
      expect(finalReply).toMatchObject({
        text: "It has shipped.",
        usage: { inputTokens: 10, outputTokens: 5, cachedTokens: 4 },
      });
      expect(containsText(requests[1], "signed-thought")).toBe(["openai", "anthropic", "google"].includes(provider));
    });

    test("sends toolChoice, an image and a text file, and accepts a reply that ignores toolChoice", async () => {
      const { requests } = models.registerModel(name, { text: "A pixel." });
      const files = [
        { url: `data:image/png;base64,${PNG_BASE64}` },
        { name: "a.csv", mediaType: "text/csv", data: btoa("bay,six") },
      ];
      const request = {
        settings: { thinkingTokens: 4000 },
        toolChoice: { name: "find" },
        messages: [{ ...userMessage, files }],
      };
      expect((await requestModel(model, request)).text).toBe("A pixel.");
      expect(requests[0]).toMatchObject(expectedToolChoice);
      expect([containsText(requests[0], PNG_BASE64), containsText(requests[0], "bay,six")]).toEqual([true, true]);
    });

    test("sends the output schema to the provider", async () => {
      const { requests } = models.registerModel(name, { text: '{"crates":4}' });
      const output = { type: "object", properties: { crates: { type: "number" } } };
      expect((await requestModel(model, { settings: { output }, tools: [] })).text).toBe('{"crates":4}');
      expect(containsText(requests[0], "crates")).toBe(true);
    });

    test("retries status 503 three times, and does not retry status 400", async () => {
      const unavailableModel = models.registerModel(name, { status: 503 });
      vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
      onTestFinished(() => void vi.useRealTimers());
      const skipRetryDelay = () => setImmediate(() => vi.advanceTimersByTime(1600));
      await expect(requestModel(model, { onRetry: skipRetryDelay })).rejects.toThrow(
        `The model ${model} failed with status 503: Scripted fault`,
      );
      const rejectingModel = models.registerModel(name, { status: 400 });
      await expect(requestModel(model)).rejects.toThrow("status 400");
      expect([unavailableModel.requests.length, rejectingModel.requests.length]).toEqual([4, 1]);
    });

    test("retries a truncated stream and calls onRetry", async () => {
      models.registerModel(name, { text: "Half of an answer", cut: true }, { text: "Whole." });
      const retries: string[] = [];
      expect((await requestModel(model, { onRetry: (error) => retries.push(error) })).text).toBe("Whole.");
      expect(retries).toHaveLength(1);
    });

    test("throws an error that names the missing environment variable", async () => {
      await expect(requestModel(model, {}, {})).rejects.toThrow(/requires the environment variable \w+_(KEY|URL)/);
    });
  },
);

test("waits for Retry-After until the signal aborts", async () => {
  const { model, requests } = models.script({ status: 429, headers: { "retry-after": "3600" } }, { text: "Too soon." });
  await expect(requestModel(model, { signal: AbortSignal.timeout(1000) })).rejects.toThrow();
  expect(requests.length).toBeLessThan(2);
});

test("does not retry an exhausted quota", async () => {
  const run = vi.fn(async () => Response.json({ internalCode: 3036, description: "No allowance" }, { status: 429 }));
  await expect(requestModel("workers-ai/@cf/vendor/model", {}, { AI: { run } })).rejects.toThrow("No allowance");
  expect(run).toHaveBeenCalledOnce();
});

test("redacts a rejected API key from the error message", async () => {
  const settings = { ...models.settings, CUSTOM_MODEL_KEY: `wrong-${MODEL_KEY}` };
  await expect(requestModel(models.script({}).model, {}, settings)).rejects.toThrow(/provided: \[key\]$/);
});

test("sends a non-streaming request when stream is false", async () => {
  const { model, requests } = models.script({ text: "Hi", calls: [["gone", "{broken"]] });
  const reply = await requestModel(model, { settings: { stream: false, temperature: 0.3 } });
  expect([requests[0].stream, requests[0].temperature]).toEqual([undefined, 0.3]);
  expect(reply).toMatchObject({ text: "Hi", toolCalls: [{ name: "gone", args: "{broken" }] });
});

test("uses the AI binding for Workers AI when no base URL is set", async () => {
  const { name } = models.script({ text: "Bound." });
  const runBinding = (model: string, inputs: object) =>
    fetch(`${models.settings.WORKERS_AI_BASE_URL}/chat/completions`, {
      method: "POST",
      headers: { authorization: `Bearer ${MODEL_KEY}` },
      body: JSON.stringify({ model, ...inputs }),
    });
  expect((await requestModel(`workers-ai/${name}`, {}, { AI: { run: runBinding } })).text).toBe("Bound.");
});
