import { expect, onTestFinished, test, vi } from "vitest";
import { Outbox } from "../../worker/durable/outbox.ts";

test("a failure blocks direct and transitive dependents until a later delivery succeeds", async () => {
  const errorLog = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => errorLog.mockRestore());
  const calls: string[] = [];
  const outbox = new Outbox([
    { name: "a", run: vi.fn(async () => calls.push("a")).mockRejectedValueOnce(new Error("a failed")) },
    { name: "b", after: ["a"], run: async () => calls.push("b") },
    { name: "c", after: ["b"], run: async () => calls.push("c") },
  ]);
  expect(await outbox.deliver()).toBe(false);
  expect(calls).toEqual([]);
  expect(outbox.isEmpty).toBe(false);
  expect(await outbox.deliver()).toBe(true);
  expect(calls).toEqual(["a", "b", "c"]);
  expect(outbox.isEmpty).toBe(true);
});

test("requests made while a task runs are coalesced into one rerun", async () => {
  const firstRun = Promise.withResolvers<void>();
  const run = vi.fn(() => firstRun.promise);
  const outbox = new Outbox([{ name: "a", run }]);
  void outbox.runTask("a");
  await Promise.resolve();
  const requests = [outbox.runTask("a"), outbox.runTask("a")];
  expect(run).toHaveBeenCalledTimes(1);
  firstRun.resolve();
  await Promise.all(requests);
  expect(run).toHaveBeenCalledTimes(2);
});

test("the constructor rejects a dependency that is not listed before its dependent", () => {
  expect(() => new Outbox<string>([{ name: "a", after: ["b"], run: async () => {} }])).toThrow(
    'Outbox task "a" must be listed after its dependency "b"',
  );
});
