import { getEventListeners } from "node:events";
import { expect, test } from "vitest";
import { RealtimeResponses } from "../../../worker/voice/speech/openai/responses.ts";

test("removes its abort listener from a long-lived signal when the response completes", async () => {
  const responses = new RealtimeResponses(() => {});
  const { signal } = new AbortController();
  const result = responses.create({}, signal, { audio() {}, text() {} });
  const response = { status: "completed", metadata: { key: "response_1" } } as const;
  responses.receive({ type: "response.done", event_id: "done", response });
  expect([(await result).toolCalls, getEventListeners(signal, "abort")]).toEqual([[], []]);
});
