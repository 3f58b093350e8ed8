import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { startTwilioCall } from "../../../mocks/callers/twilio.ts";
import type { SimulatedProvider } from "../providers.ts";
import type { SystemUnderTest } from "../system-under-test.ts";
import type { Workload } from "../workloads/workload.ts";

/** Installs the peer's packages, which are not project dependencies. */
export function installPeer(): void {
  if (existsSync(join(import.meta.dirname, "node_modules/@openai/agents-extensions"))) return;
  execFileSync("npm", ["ci", "--ignore-scripts"], { cwd: import.meta.dirname, stdio: ["ignore", 2, 2] });
}

/** Starts OpenAI's Agents SDK in a separate process, to match Callsheet's process isolation. */
export async function startPeer(workload: Workload, provider: SimulatedProvider): Promise<SystemUnderTest> {
  const account = `peer-${workload.name}`;
  const env = { ...provider.settings(account), OPENAI_AGENTS_DISABLE_TRACING: "1" };
  const server = fork(join(import.meta.dirname, "server.ts"), { env });
  server.send(workload.buildDocuments(""));
  const [origin] = await once(server, "message", { signal: AbortSignal.timeout(60_000) });
  return {
    name: "peer",
    workload,
    dial: (index, options) => startTwilioCall({ ...options, url: `${origin}/${workload.scenarios[index]!.flow}` }),
    warmUp: async () => {},
    getUsage: () => provider.getUsage(account),
    stop: async () => void server.kill(),
  };
}
