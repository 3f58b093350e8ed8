import { globSync, readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { expect, test } from "vitest";
import { resolvePackagePath } from "../../../cli/package-root.ts";
import { collectStaticImports } from "../../support/static-imports.ts";

test("only the registry reads node.type in the engine, the validator and the scenario code", () => {
  const files = globSync(resolvePackagePath("worker/voice/{engine,validator,scenarios}/**/*.ts"));
  const matchingFiles = files.filter((file) => /[nN]ode\??\.type\b/.test(readFileSync(file, "utf8")));
  expect(matchingFiles).toEqual([resolvePackagePath("worker/voice/engine/nodes/registry.ts")]);
});

// The studio bundles the validator, and the bundler cannot drop an engine module that has top-level calls.
test("the validator imports no engine module other than the node types and step-context.ts", () => {
  const { files } = collectStaticImports(resolvePackagePath("worker/voice/validator/validate.ts"));
  const engineFiles = files.filter((file) => dirname(file) === resolvePackagePath("worker/voice/engine"));
  expect(engineFiles.map((file) => basename(file))).toEqual(["step-context.ts"]);
});
