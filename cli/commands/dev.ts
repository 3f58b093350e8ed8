import { watch } from "node:fs";
import { Command } from "commander";
import { buildIfStale } from "../build.ts";
import { loadLocalSettings } from "../local/settings.ts";
import { isCheckout, resolvePackagePath } from "../package-root.ts";

export const devCommand = new Command("dev")
  .description("serve a checkout, reloading the studio and the Worker as they change")
  .action(async () => {
    if (!isCheckout) throw new Error("callsheet dev requires a source checkout. Use callsheet start.");
    const local = loadLocalSettings(process.env, process.cwd());
    await buildIfStale(["worker", "client"]);
    const { startLocalServer, printStartupMessage } = await import("../local/serve.ts");
    const { buildRuntimeOptions } = await import("../local/runtime-options.ts");
    const { createServer } = await import("vite");
    const { origin, miniflare } = await startLocalServer({ ...local, port: 0 });

    let reloadQueue = Promise.resolve();
    let timer: NodeJS.Timeout | undefined;
    async function reloadWorker(): Promise<void> {
      await buildIfStale(["worker"]);
      await miniflare.setOptions(buildRuntimeOptions({ ...local, port: Number(new URL(origin).port) }));
      console.log("Reloaded the Worker.");
    }
    watch(resolvePackagePath("worker"), { recursive: true }, () => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        reloadQueue = reloadQueue.then(reloadWorker).catch(console.error);
      }, 100);
    });

    const proxy = {
      "^/api/(?!.*\\.tsx?(\\?|$))": { target: origin, ws: true },
      "^/(widget|capture-worklet)\\.js": { target: origin },
    };
    const server = { host: "127.0.0.1", port: local.port, strictPort: true, proxy };
    await (await createServer({ configFile: resolvePackagePath("vite.config.ts"), mode: "studio", server })).listen();
    printStartupMessage(`http://127.0.0.1:${local.port}`, local);
  });
