import { defineConfig } from "vitest/config";
import { sileroWeightsPlugin } from "./worker/voice/audio/silero/vite-plugin.ts";

/** These detect a hang. They allow for a machine whose cores are busy with other processes. */
const timeouts = { testTimeout: 60_000, hookTimeout: 60_000 };

/**
 * Runs consecutive files in one process, which imports each module once. A helper module must therefore register hooks
 * inside a function, never at its top level.
 */
const sharedProcess = { isolate: false, setupFiles: ["test/support/setup/restore-globals.ts"] };

/** Files that call `vi.mock`, directly or through a helper, and so need their own module cache. */
const MODULE_MOCK_TESTS = "test/voice/call/in-process/**/*.test.ts";

/** The Workers plugin takes a second to load wrangler, so it is skipped if no selected file is a worker test. */
const selectedFiles = process.argv.filter((argument) => argument.endsWith(".test.ts"));
const needsWorkerd = selectedFiles.length === 0 || selectedFiles.some((file) => file.endsWith(".worker.test.ts"));

const OTHER_PROJECT_TESTS = ["**/node_modules/**", "**/*.{worker,built,browser,release}.test.ts"];

export default defineConfig({
  test: {
    // Call tests run in real time and are mostly idle, so concurrency can exceed the core count.
    maxWorkers: 4,
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: [...OTHER_PROJECT_TESTS, MODULE_MOCK_TESTS],
          ...sharedProcess,
          ...timeouts,
        },
      },
      { test: { name: "isolated", include: [MODULE_MOCK_TESTS], exclude: OTHER_PROJECT_TESTS, ...timeouts } },
      {
        plugins: needsWorkerd
          ? [sileroWeightsPlugin, await (await import("./test/support/workerd-plugin.ts")).createWorkerdPlugin()]
          : [],
        test: {
          name: "worker",
          include: ["test/**/*.worker.test.ts"],
          setupFiles: ["test/support/setup/migrate.ts"],
          ...timeouts,
        },
      },
      {
        test: {
          name: "built",
          include: ["test/**/*.built.test.ts"],
          globalSetup: ["test/support/setup/built.ts"],
          // This project does not build the studio, so `startApp` must not serve a stale build of it.
          env: { CALLSHEET_TEST_API_ONLY: "1" },
          ...sharedProcess,
          ...timeouts,
        },
      },
      {
        test: {
          name: "browser",
          include: ["test/**/*.browser.test.ts"],
          globalSetup: ["chromium", "built", "client"].map((name) => `test/support/setup/${name}.ts`),
          // A test file waits on the browser about half of the time, so two workers saturate two cores.
          maxWorkers: 2,
          sequence: { groupOrder: 1 },
          ...sharedProcess,
          testTimeout: 90_000,
          hookTimeout: 90_000,
        },
      },
    ],
  },
});
