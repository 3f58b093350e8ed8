import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const STATIC_IMPORT = /(?:^|[;}])\s*(?:import|export)(?!\s+type\b)\s*(?:[\w$*{},\s]+?from\s*)?"([^"]+)"/gm;

/** Returns the files and packages that `entry` imports statically and transitively. `import()` is not followed. */
export function collectStaticImports(entry: string) {
  const files = new Set([entry]);
  const packages = new Set<string>();
  for (const file of files) {
    for (const [, specifier] of readFileSync(file, "utf8").matchAll(STATIC_IMPORT)) {
      if (specifier!.startsWith(".")) files.add(join(dirname(file), specifier!));
      else packages.add(specifier!);
    }
  }
  return { files: [...files], packages: [...packages] };
}
