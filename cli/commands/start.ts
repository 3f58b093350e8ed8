import { Command } from "commander";
import { buildIfStale } from "../build.ts";
import { loadLocalSettings } from "../local/settings.ts";

export const startCommand = new Command("start")
  .description("serve the studio and the API on this machine")
  .action(async () => {
    const local = loadLocalSettings(process.env, process.cwd());
    await buildIfStale(["worker", "client"]);
    const { startLocalServer, printStartupMessage } = await import("../local/serve.ts");
    printStartupMessage((await startLocalServer(local)).origin, local);
  });
