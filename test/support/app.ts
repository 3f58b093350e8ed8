import { rmSync } from "node:fs";
import { getDatabase, launchRuntime, migrateDataDirectory } from "../../cli/local/runtime.ts";
import type { Env, Settings } from "../../worker/env.ts";
import { startBindingProxy, type WorkersAiMock } from "../mocks/cascade/binding.ts";
import { createApiClient, TOKEN } from "./client.ts";
import { copyMigratedDatabase, createDataDirectory } from "./data-directory.ts";
import { startMockHttpServer } from "./mock-http-server.ts";
import { buildWrapperSource } from "./wrapper.ts";

export type App = Awaited<ReturnType<typeof startApp>>;

type MockHttpServer = Awaited<ReturnType<typeof startMockHttpServer>>;

export interface AppOptions {
  /** Mock upstream for workerd's built-in `AI` binding. `WORKERS_AI_BASE_URL` overrides the binding. */
  workersAi?: WorkersAiMock;
}

/**
 * Starts the built Worker on a free port, with a temporary data directory and a mock HTTP server. Start one for each
 * test file. `seedData` can populate the directory before migrations run.
 */
export async function startApp(
  settingOverrides: Settings & { CALLSHEET_LOCAL?: string } = {},
  seedData?: (dataDirectory: string, httpServer: MockHttpServer) => Promise<void>,
  { workersAi }: AppOptions = {},
) {
  const dataDirectory = createDataDirectory();
  const settings = { CALLSHEET_TOKEN: TOKEN, CALLSHEET_SECRET_KEY: "5e".repeat(32), ...settingOverrides };
  const wrapper = buildWrapperSource();
  const httpServer = await startMockHttpServer();
  await seedData?.(dataDirectory, httpServer);
  await (seedData ? migrateDataDirectory : copyMigratedDatabase)(dataDirectory);
  const bindingProxy = workersAi && (await startBindingProxy(workersAi));
  const isApiOnly = Boolean(process.env.CALLSHEET_TEST_API_ONLY);
  const request = { data: dataDirectory, wrapper, aiProxyUrl: bindingProxy?.url, isApiOnly };
  let runtime = await launchRuntime({ ...request, port: 0, settings });
  let db = await getDatabase(runtime.miniflare);
  const { origin } = runtime;
  const client = createApiClient(origin, settings.CALLSHEET_TOKEN);

  return {
    ...client,
    origin,
    data: dataDirectory,
    token: settings.CALLSHEET_TOKEN,
    signInLink: `${origin}/#token=${settings.CALLSHEET_TOKEN}`,
    script: httpServer.script,
    /** The AI binding's proxy server. Defined only if the `workersAi` option is set. */
    bindingProxy,
    get db() {
      return db;
    },
    bucket: () => runtime.miniflare.getR2Bucket("BUCKET"),
    /** The Worker's settings and storage, for calling its functions from a test. */
    env: async () =>
      ({
        ...settings,
        CALLSHEET_LOCAL: "1",
        DB: db,
        BUCKET: await runtime.miniflare.getR2Bucket("BUCKET"),
      }) as unknown as Env,
    /**
     * Simulates a host migration of the named Durable Object: its memory and sockets are lost, and its storage
     * persists.
     */
    abortDurableObject: (binding: "CALL" | "RUN" | "CHAT" | "LEASES", name: string) =>
      client.ok("POST", `/__test/abort/${binding}/${encodeURIComponent(name)}`),
    /** Calls an RPC method of the named Durable Object. The test wrapper adds methods that access its storage. */
    callDurableObject: (binding: "CALL" | "RUN" | "CHAT", name: string, method: string, ...args: unknown[]) =>
      client.ok("POST", `/__test/ask/${binding}/${encodeURIComponent(name)}`, [method, ...args]),
    /** Runs the scheduled tasks with `now` as the scheduled time. */
    cron: (now = Date.now()) => client.ok("POST", `/__test/cron/${now}`),
    /** Kills the runtime and starts another on the same port and data. */
    async restart(changedSettings: Settings = {}) {
      await runtime.miniflare.dispose();
      const port = Number(new URL(origin).port);
      runtime = await launchRuntime({ ...request, port, settings: { ...settings, ...changedSettings } });
      db = await getDatabase(runtime.miniflare);
    },
    async stop() {
      httpServer.close();
      await runtime.miniflare.dispose();
      await bindingProxy?.stop();
      rmSync(dataDirectory, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
