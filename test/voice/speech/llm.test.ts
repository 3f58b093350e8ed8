import { afterAll, afterEach, expect, test, vi } from "vitest";
import type { Env } from "../../../worker/env.ts";
import { streamReply } from "../../../worker/voice/speech/llm.ts";
import { startModels } from "../../mocks/models/server.ts";

const models = await startModels();
afterAll(() => models.close());

const onUsage = vi.fn();
afterEach(() => void onUsage.mockClear());

async function requestReply(model: string, signal = new AbortController().signal) {
  const deltas: string[] = [];
  const options = { env: models.settings as unknown as Env, model, onUsage, retryDelaysMs: [0] };
  await streamReply(options, { instructions: "Reply.", tools: [], history: [] }, (delta) => deltas.push(delta), signal);
  return deltas.join("");
}

test("retries a transient error that precedes the first delta", async () => {
  expect(await requestReply(models.script({ status: 503 }, { text: "Hello." }).model)).toBe("Hello.");
});

test("does not retry a truncated stream, whose deltas have been delivered", async () => {
  const { model, requests } = models.script({ text: "Half of a reply", cut: true }, { text: "Hello." });
  await expect(requestReply(model)).rejects.toThrow(`${model} returned an invalid or incomplete response`);
  expect(requests).toHaveLength(1);
});

test("excludes the provider's message from its error", async () => {
  const { model } = models.script({ status: 400 });
  await expect(requestReply(model)).rejects.toHaveProperty("message", `${model} responded with status 400`);
});

test("reports the provider's usage", async () => {
  await requestReply(models.script({ text: "Hello." }).model);
  expect(onUsage.mock.calls).toMatchObject([[{ textIn: 10, cachedIn: 4, textOut: 5 }]]);
});

test("reports estimated input usage for an aborted request", async () => {
  await expect(requestReply(models.script({ text: "Hello." }).model, AbortSignal.abort())).rejects.toThrow(
    "was aborted",
  );
  expect(onUsage.mock.calls).toMatchObject([[{ textIn: 4, textOut: 0 }]]);
});
