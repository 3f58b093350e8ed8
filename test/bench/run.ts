import { globSync } from "node:fs";
import { dirname } from "node:path";
import { buildIfStale } from "../../cli/build.ts";

const names = globSync("*/main.ts", { cwd: import.meta.dirname })
  .map(dirname)
  .sort();
// Removes the name from `process.argv`, so that the benchmark parses only its own arguments.
const [name = ""] = process.argv.splice(2, 1);
if (!names.includes(name)) {
  console.error(`Usage: npm run bench -- <name>, where the name is one of: ${names.join(", ")}`);
  process.exit(1);
}
await buildIfStale(["worker"]);
await import(`./${name}/main.ts`);
