import { afterAll, vi } from "vitest";

// Test files share a process, so each one's fake timers, stubs and spies are removed before the next one starts.
afterAll(() => {
  vi.useRealTimers().unstubAllGlobals().unstubAllEnvs().restoreAllMocks();
});
