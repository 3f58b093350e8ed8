import { existsSync } from "node:fs";
import { findPackageJSON } from "node:module";
import { dirname, join } from "node:path";

const ROOT = dirname(findPackageJSON(import.meta.url) as string);

/** Resolves a path relative to the package root, in a checkout or an installed package. */
export function resolvePackagePath(...path: string[]): string {
  return join(ROOT, ...path);
}

/** True in a source checkout. False in an installed package, which contains only build output. */
export const isCheckout = existsSync(resolvePackagePath("vite.config.ts"));
