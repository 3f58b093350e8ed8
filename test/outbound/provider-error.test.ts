import { afterAll, describe, expect, test, vi } from "vitest";
import type { Env } from "../../worker/env.ts";
import { QuotaExceededError, RateLimitError, readProviderError } from "../../worker/outbound/provider-error.ts";
import { createLlmClassifier } from "../../worker/voice/director/llm-classifier.ts";
import { streamReply } from "../../worker/voice/speech/llm.ts";
import { type MockResponse, startMockHttpServer } from "../support/mock-http-server.ts";

const mockServer = await startMockHttpServer();
afterAll(() => mockServer.close());

const { signal } = new AbortController();
const model = "workers-ai/@cf/google/gemma-4-26b-a4b-it";
const history = [{ role: "caller" as const, text: "Hello" }];
const prompt = { instructions: "Choose.", schema: { type: "object" } };
const SUCCESS: MockResponse = { json: { choices: [{ message: { content: '{"edge":"sales"}' } }] } };

function scriptModel(...responses: MockResponse[]) {
  const { url, requests } = mockServer.script(...responses);
  return { env: { WORKERS_AI_BASE_URL: url, WORKERS_AI_API_KEY: "key" } as Env, url, requests };
}

describe.each([
  ["TTS", async ({ url }: ReturnType<typeof scriptModel>) => readProviderError(model, await fetch(url))],
  ["the Director", ({ env }) => createLlmClassifier(env, { model }, history)(prompt, signal)],
  [
    "the LLM",
    ({ env }) =>
      streamReply(
        { env, model, onUsage() {}, retryDelaysMs: [] },
        { instructions: "", tools: [], history },
        () => {},
        signal,
      ),
  ],
] as [string, (scripted: ReturnType<typeof scriptModel>) => Promise<unknown>][])(
  "HTTP 429 from %s",
  (_, sendRequest) => {
    const getError = (response: MockResponse) =>
      sendRequest(scriptModel({ status: 429, ...response })).catch((error: unknown) => error);

    test.each([
      [{ internalCode: 3036, description: "secret" }, /daily Workers AI allowance/],
      [{ errors: [{ code: 4006, message: "secret" }] }, /daily Workers AI allowance/],
      [{ error: { code: "insufficient_quota", message: "secret" } }, /no credit left/],
    ])("with body %j is a quota error", async (json, message) => {
      const error = await getError({ json });
      expect(error).toBeInstanceOf(QuotaExceededError);
      expect(String(error)).toMatch(message);
      expect(String(error)).not.toContain("secret");
    });

    test.each<[MockResponse, number | undefined]>([
      [{ json: { internalCode: 3040, description: "secret" } }, undefined],
      [{ text: "secret", headers: { "retry-after": "2" } }, 2_000],
      [{ headers: { "retry-after": "2", "retry-after-ms": "1500" } }, 1_500],
      [{ headers: { "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" } }, 0],
      [{ headers: { "retry-after": "soon" } }, undefined],
    ])("as %j is a rate limit with retryAfterMs %s", async (response, retryAfterMs) => {
      const error = await getError(response);
      expect(error).toBeInstanceOf(RateLimitError);
      expect((error as RateLimitError).retryAfterMs).toBe(retryAfterMs);
      expect(String(error)).not.toContain("secret");
    });
  },
);

describe("the Director", () => {
  test("reports a rate limit and retries it", async () => {
    const { env } = scriptModel({ status: 429 }, SUCCESS);
    const onRateLimit = vi.fn();
    const decision = await createLlmClassifier(env, { model }, history, undefined, onRateLimit)(prompt, signal);
    expect([decision, onRateLimit.mock.calls.length]).toEqual([{ edge: "sales" }, 1]);
  });

  test.each<[string, MockResponse, number]>([
    ["a persistent rate limit", {}, 2],
    ["a Retry-After beyond its timeout", { headers: { "retry-after": "5" } }, 1],
    ["an exhausted quota", { json: { internalCode: 3036 } }, 1],
  ])("fails on %s", async (_, response, requestCount) => {
    const { env, requests } = scriptModel({ status: 429, ...response });
    await expect(createLlmClassifier(env, { model }, history)(prompt, signal)).rejects.toThrow(model);
    expect(requests).toHaveLength(requestCount);
  });

  test("does not retry after its timeout", async () => {
    const { env, requests } = scriptModel({ status: 429 }, SUCCESS);
    const timeout = new AbortController();
    const classify = createLlmClassifier(env, { model }, history, undefined, () =>
      setTimeout(() => timeout.abort("timeout")),
    );
    await expect(classify(prompt, timeout.signal)).rejects.toBe("timeout");
    expect(requests).toHaveLength(1);
  });
});
