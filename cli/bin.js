#!/usr/bin/env node
// Only long-established syntax and APIs may precede the version check: an older Node.js must be able to reach it.
import { existsSync } from "node:fs";

const MIN_NODE_MAJOR = 26;

if (Number.parseInt(process.versions.node, 10) < MIN_NODE_MAJOR) {
  console.error(`Callsheet requires Node.js ${MIN_NODE_MAJOR} or later; this is Node.js ${process.versions.node}.`);
  process.exit(1);
}

// Most of a short command's run time is module compilation.
process.getBuiltinModule("node:module").enableCompileCache();

// Node.js does not run TypeScript inside node_modules, so an installed package has only the built command.
await import(existsSync(new URL("main.ts", import.meta.url)) ? "./main.ts" : "../dist/cli/main.js");
