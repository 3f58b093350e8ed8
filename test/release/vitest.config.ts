import { defineConfig } from "vitest/config";

/**
 * Vitest configuration for the release tests. They take minutes and need the npm registry, so `npm test` excludes them.
 */
export default defineConfig({
  test: {
    include: ["test/release/*.release.test.ts"],
    globalSetup: ["test/support/setup/built.ts", "test/support/setup/client.ts"],
    fileParallelism: false,
    testTimeout: 900_000,
  },
});
