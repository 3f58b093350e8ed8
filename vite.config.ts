import { readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Plugin, type Rolldown, type UserConfig } from "vite";
import { sileroWeightsPlugin } from "./worker/voice/audio/silero/vite-plugin.ts";

const resolvePath = (path: string): string => join(import.meta.dirname, path);

/** Cloudflare reads the static assets' response headers from a `_headers` file beside them. */
const assetHeadersPlugin: Plugin = {
  name: "asset-headers",
  generateBundle() {
    this.emitFile({
      type: "asset",
      fileName: "_headers",
      source: readFileSync(resolvePath("worker/asset-headers.txt")),
    });
  },
};

/** A script that other sites load by a fixed name. */
function createStandaloneConfig(entry: string, file: string): UserConfig {
  return { build: { lib: { entry: resolvePath(entry), formats: ["iife"], name: "Callsheet", fileName: () => file } } };
}

/** The modules whose static imports the browser downloads before the builder's first render. */
const FIRST_LOAD_ROOTS = /studio.main\.tsx|builder-route|editor-definition\.ts/;

/** Splits the shared modules in two, so that the first load excludes the icons and controls of lazy pages. */
function getSharedChunkName(moduleId: string, context: Rolldown.ChunkingContext): string {
  const importers = new Set([moduleId]);
  for (const id of importers) {
    if (FIRST_LOAD_ROOTS.test(id)) return "kit";
    for (const importer of context.getModuleInfo(id)?.importers ?? []) importers.add(importer);
  }
  return "lazy-kit";
}

/**
 * Without groups, each shared module is a separate request. A group includes its imports, and earlier groups take
 * precedence.
 */
const STUDIO_CHUNKS = [
  { name: getSharedChunkName, debugName: "kit", test: /lucide|@tanstack|react-tabs|studio.(ui.(?!select|menu)|api.)/ },
  // Modules that small pages share with the canvas and the builder, which those pages would otherwise load.
  {
    name: "kit",
    test: /graph.limits|account.permission-gate|canvas.graph\.ts|builder.editor-definitions|export-workflow/,
  },
  { name: "canvas", test: /studio.canvas./ },
  { name: "builder", test: /builder-page|use-open-run|builder.editor-definition\.ts/ },
].map((group, index, { length }) => ({ ...group, priority: length - index }));

/** One configuration for each `--mode`. `callsheet build` runs those that are stale. */
const CONFIG_FACTORIES: Record<string, () => Promise<UserConfig>> = {
  worker: async () => ({
    plugins: [sileroWeightsPlugin],
    ssr: { target: "webworker", noExternal: true, resolve: { conditions: ["workerd", "worker", "module", "browser"] } },
    build: {
      ssr: resolvePath("worker/index.ts"),
      target: "es2024",
      minify: true,
      rolldownOptions: {
        external: [/^cloudflare:/, /^node:/],
        // workerd treats every export of the entry as a handler, so code shared with lazy chunks must not be exported
        // from it.
        preserveEntrySignatures: "strict",
        output: {
          entryFileNames: "index.js",
          chunkFileNames: "[name]-[hash].js",
          codeSplitting: true,
          keepNames: true,
        },
      },
    },
  }),
  studio: async () => ({
    root: resolvePath("web/studio"),
    build: {
      rolldownOptions: {
        // Directives such as "use client" are for tools that this build does not use.
        checks: { moduleLevelDirective: false },
        output: { codeSplitting: { groups: STUDIO_CHUNKS } },
      },
    },
    plugins: [
      (await import("@vitejs/plugin-react")).default(),
      (await import("@tailwindcss/vite")).default(),
      assetHeadersPlugin,
    ],
  }),
  widget: async () => createStandaloneConfig("web/widget/main.ts", "widget.js"),
  worklet: async () => createStandaloneConfig("web/call-client/capture-worklet.ts", "capture-worklet.js"),
  cli: async () => ({
    // Only packages that cannot be bundled are external. Vite is loaded only in a source checkout.
    ssr: { noExternal: true, external: ["miniflare", "vite"] },
    build: { ssr: resolvePath("cli/main.ts"), target: "node26" },
  }),
};

export default defineConfig(({ mode }) => {
  const createConfig = CONFIG_FACTORIES[mode];
  if (!createConfig)
    throw new Error(
      `Unknown --mode "${mode}"; expected one of: ${Object.keys(CONFIG_FACTORIES).join(", ")}. Or run "npm run build".`,
    );
  return createConfig();
});
