import { format } from "node:util";
import { onTestFinished, vi } from "vitest";

/** Captures the Worker's log lines during a test. The runtime forwards them to this process's console. */
export function captureLogs(): string[] {
  const lines: string[] = [];
  for (const level of ["debug", "log", "info", "warn", "error"] as const) {
    const spy = vi.spyOn(console, level).mockImplementation((...parts) => void lines.push(format(...parts)));
    onTestFinished(() => spy.mockRestore());
  }
  return lines;
}
