import { createHash } from "node:crypto";
import { existsSync, globSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { isCheckout, resolvePackagePath } from "./package-root.ts";

/** Maps each build target, a subdirectory of `dist`, to its Vite modes. */
export const TARGETS = {
  worker: { modes: ["worker"], sources: ["worker/**"] },
  client: { modes: ["studio", "widget", "worklet"], sources: ["web/**", "worker/**"] },
  cli: { modes: ["cli"], sources: ["cli/**", "worker/**"] },
};

export type Target = keyof typeof TARGETS;

function computeSourceDigest(target: Target): string {
  const patterns = [...TARGETS[target].sources, "vite.config.ts", "package*.json"];
  const files = globSync(patterns, { cwd: resolvePackagePath(), withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const hash = createHash("sha256");
  for (const path of files.map((file) => join(file.parentPath, file.name)).sort()) {
    hash.update(relative(resolvePackagePath(), path)).update(readFileSync(path));
  }
  return hash.digest("hex");
}

async function buildTarget(target: Target): Promise<void> {
  const outputDirectory = resolvePackagePath("dist", target);
  const digestPath = `${outputDirectory}.sha256`;
  const digest = computeSourceDigest(target);
  const isUpToDate = (): boolean =>
    existsSync(outputDirectory) && existsSync(digestPath) && readFileSync(digestPath, "utf8") === digest;
  if (isUpToDate()) return;

  const { build } = await import("vite");
  mkdirSync(resolvePackagePath("dist"), { recursive: true });
  // Builds in a temporary directory and renames it, so a failed or concurrent build leaves no partial output.
  const outDir = mkdtempSync(resolvePackagePath("dist", `.${target}-`));
  const { NODE_ENV } = process.env;
  process.env.NODE_ENV = "production";
  try {
    for (const mode of TARGETS[target].modes) {
      const options = { outDir, emptyOutDir: false, reportCompressedSize: false };
      await build({
        configFile: resolvePackagePath("vite.config.ts"),
        configLoader: "native",
        mode,
        logLevel: "warn",
        build: options,
      });
    }
    if (isUpToDate()) return;
    rmSync(outputDirectory, { recursive: true, force: true });
    renameSync(outDir, outputDirectory);
    writeFileSync(digestPath, digest);
  } finally {
    if (NODE_ENV) process.env.NODE_ENV = NODE_ENV;
    else delete process.env.NODE_ENV;
    rmSync(outDir, { recursive: true, force: true });
  }
}

export async function buildIfStale(targets: Target[]): Promise<void> {
  if (!isCheckout) return;
  for (const target of targets) await buildTarget(target);
}
