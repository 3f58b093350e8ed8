import { globSync } from "node:fs";
import { expect, test } from "vitest";
import { resolvePackagePath } from "../cli/package-root.ts";
import { collectStaticImports } from "./support/static-imports.ts";

const LAZY_MODULE_GLOBS = [
  "agents/loop/*.ts",
  "agents/model/*.ts",
  "agents/run/run-host.ts",
  "agents/run/execution.ts",
  "outbound/models/stream-reply.ts",
  "outbound/tools/mcp*.ts",
  "voice/import/import-flow.ts",
];

const { files, packages } = collectStaticImports(resolvePackagePath("worker/index.ts"));

test("the Worker starts without the packages for models, MCP and sign-in", () => {
  expect(packages).toContain("drizzle-orm");
  const lazyPackagePattern = /^(ai|openai|better-auth|@ai-sdk|@modelcontextprotocol|@google|yaml)($|\/)/;
  expect(packages.filter((name) => lazyPackagePattern.test(name))).toEqual([]);
});

test("the Worker starts with the voice engine", () => {
  expect(files).toContain(resolvePackagePath("worker/voice/engine/step.ts"));
});

test.each(LAZY_MODULE_GLOBS)("the Worker starts without %s", (glob) => {
  const lazyFiles = globSync(resolvePackagePath(`worker/${glob}`));
  // A glob that a file rename has left empty would pass the next assertion vacuously.
  expect(lazyFiles).not.toEqual([]);
  expect(lazyFiles.filter((file) => files.includes(file))).toEqual([]);
});
