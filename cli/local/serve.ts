import { buildSignInUrl } from "../sign-in-link.ts";
import { type Runtime, startRuntime } from "./runtime.ts";
import type { LocalSettings } from "./settings.ts";

const MINUTE_MS = 60_000;

/**
 * Starts the local server. Invokes the scheduled handler every minute, because Miniflare has no cron triggers.
 * Miniflare stops workerd on a signal.
 */
export async function startLocalServer(local: LocalSettings): Promise<Runtime> {
  const runtime = await startRuntime(local);
  async function runScheduledHandler(): Promise<void> {
    await (await runtime.miniflare.getWorker()).scheduled({ scheduledTime: new Date() });
  }
  setInterval(() => runScheduledHandler().catch(console.error), MINUTE_MS);
  void runScheduledHandler().catch(console.error);
  return runtime;
}

export function printStartupMessage(origin: string, { data, settings }: LocalSettings): void {
  console.log(`Callsheet is running, with its data in ${data}`);
  console.log(`Sign in: ${buildSignInUrl(origin, settings.CALLSHEET_TOKEN)}`);
}
