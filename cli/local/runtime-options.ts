import { existsSync, globSync } from "node:fs";
import { convertV4MiniflareOptions, type MiniflareOptions, type RemoteProxyConnectionString } from "miniflare";
import type { Settings } from "../../worker/env.ts";
import { resolvePackagePath } from "../package-root.ts";
import { wranglerConfig } from "../wrangler-config.ts";

export type RuntimeRequest = {
  port: number;
  data: string;
  settings: Settings;
  /** Source of a replacement entry module. It can import the Worker's entry module as `./index.js`. */
  wrapper?: string;
  /** Adds workerd's own `AI` binding, which sends its requests to this URL. */
  aiProxyUrl?: URL;
  /** Omits the static assets, whose router adds startup and per-request overhead. */
  isApiOnly?: boolean;
};

function buildSharedOptions(dataDirectory: string) {
  return {
    host: "127.0.0.1",
    cf: false,
    logRequests: false,
    resourcePersistencePath: dataDirectory,
    name: wranglerConfig.name,
    compatibilityDate: wranglerConfig.compatibility_date,
    d1Databases: wranglerConfig.d1_databases.map(({ binding }) => binding),
  };
}

/** Returns options for a runtime with only the D1 database and an empty Worker. */
export function buildDatabaseOptions(dataDirectory: string): MiniflareOptions {
  return convertV4MiniflareOptions({
    ...buildSharedOptions(dataDirectory),
    port: 0,
    modules: true,
    script: "export default {}",
  });
}

export function buildAiBindingOptions(proxyUrl: URL) {
  return { binding: "AI", remoteProxyConnectionString: proxyUrl as RemoteProxyConnectionString };
}

/**
 * Builds Miniflare options with the bindings of `wrangler.toml`. Workers AI has no local simulator, so it is bound only
 * if `aiProxyUrl` is set.
 */
export function buildRuntimeOptions({
  port,
  data: dataDirectory,
  settings,
  wrapper,
  aiProxyUrl,
  isApiOnly,
}: RuntimeRequest): MiniflareOptions {
  const { assets, r2_buckets, durable_objects } = wranglerConfig;
  const workerDirectory = resolvePackagePath("dist/worker");
  const createModule = (file: string, contents?: string) => ({
    type: "ESModule" as const,
    path: `${workerDirectory}/${file}`,
    contents,
  });
  const files = new Set(["index.js", ...globSync("*.js", { cwd: workerDirectory })]);
  const directory = resolvePackagePath(assets.directory);
  return convertV4MiniflareOptions({
    ...buildSharedOptions(dataDirectory),
    port,
    modulesRoot: workerDirectory,
    modules: [
      ...(wrapper ? [createModule("wrapper.js", wrapper)] : []),
      ...[...files].map((file) => createModule(file)),
    ],
    bindings: { CALLSHEET_LOCAL: "1", ...settings },
    ...(aiProxyUrl && { ai: buildAiBindingOptions(aiProxyUrl) }),
    r2Buckets: r2_buckets.map(({ binding }) => binding),
    durableObjects: Object.fromEntries(
      durable_objects.bindings.map(({ name, class_name }) => [name, { className: class_name, useSQLite: true }]),
    ),
    ...(!isApiOnly &&
      existsSync(directory) && {
        assets: {
          directory,
          binding: assets.binding,
          run_worker_first: assets.run_worker_first,
          routerConfig: { has_user_worker: true },
          assetConfig: { not_found_handling: assets.not_found_handling },
        },
      }),
  });
}
