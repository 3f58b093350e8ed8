import { getEventListeners } from "node:events";
import { afterEach, expect, test, vi } from "vitest";
import { subscribeToChat } from "../../../web/studio/chat/subscribe-to-chat.ts";

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("keeps one abort listener across reconnects, and closes the current stream on abort", async () => {
  const sources: FakeEventSource[] = [];
  class FakeEventSource {
    onerror?: () => void;
    close = vi.fn();
    constructor() {
      sources.push(this);
    }
  }
  vi.useFakeTimers();
  vi.stubGlobal("EventSource", FakeEventSource);
  vi.stubGlobal("fetch", async () => ({ ok: true, text: async () => '{"items":[],"cursor":null}' }));
  const controller = new AbortController();
  subscribeToChat({ path: "/api/chat" }, 1, () => {}, controller.signal);
  for (let reconnectCount = 0; reconnectCount <= 3; reconnectCount++) {
    sources.at(-1)?.onerror?.();
    await vi.advanceTimersByTimeAsync(1000);
  }
  expect(sources).toHaveLength(4);
  expect(getEventListeners(controller.signal, "abort")).toHaveLength(1);
  expect(sources[3]!.close).not.toHaveBeenCalled();
  controller.abort();
  expect(sources[3]!.close).toHaveBeenCalledOnce();
});
