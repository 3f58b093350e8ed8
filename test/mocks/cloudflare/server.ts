import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { DatabaseSync } from "node:sqlite";
import { buffer } from "node:stream/consumers";
import { Hono } from "hono";

type Worker = {
  secrets: Record<string, string>;
  metadata: any;
  modules: string[];
  migrationsAtUpload: number;
  tag?: string;
};

const createSuccessResponse = (result: unknown) => Response.json({ success: true, errors: [], messages: [], result });
const createErrorResponse = (status: number, code: number, message: string) =>
  Response.json({ success: false, errors: [{ code, message }], messages: [], result: null }, { status });
const createWorkerNotFoundResponse = () =>
  createErrorResponse(404, 10007, "This Worker does not exist on your account.");

/**
 * Mocks the Cloudflare API routes that wrangler uses to deploy. D1 is backed by SQLite. Uploads are recorded but not
 * executed.
 */
export async function startCloudflare() {
  const state = {
    accounts: [{ id: "a".repeat(32), name: "First" }],
    hasR2: true,
    /** Requests whose method and path match receive an authentication error. */
    failurePattern: undefined as RegExp | undefined,
    buckets: new Set<string>(),
    databases: new Map<string, { name: string; sqlite: DatabaseSync }>(),
    workers: new Map<string, Worker>(),
    requests: [] as string[],
    /** Requests with no matching route, and proxy requests for other hosts. */
    unhandledRequests: [] as string[],
  };
  const versions = new Map<string, Worker>();

  async function parseWorkerUpload(name: string, request: Request): Promise<Worker> {
    const form = await request.formData();
    const metadata = JSON.parse(form.get("metadata") as string);
    const previous = state.workers.get(name);
    const secrets = metadata.keep_bindings?.includes("secret_text") ? { ...previous?.secrets } : {};
    for (const { type, name, text } of metadata.bindings) if (type === "secret_text") secrets[name] = text;
    const findBinding = (bindingType: string) => metadata.bindings.find(({ type }: any) => type === bindingType);
    if (!state.buckets.has(findBinding("r2_bucket").bucket_name)) throw new Error("R2 bucket not found");
    if (metadata.migrations && metadata.migrations.old_tag !== previous?.tag)
      throw new Error("Migration tag precondition failed");
    const migrationsAtUpload = state.databases
      .get(findBinding("d1").database_id)!
      .sqlite.prepare("SELECT * FROM d1_migrations")
      .all().length;
    return {
      secrets,
      metadata,
      modules: [...form.keys()],
      migrationsAtUpload,
      tag: metadata.migrations?.new_tag ?? previous?.tag,
    };
  }

  const account = new Hono()
    .post("/r2/buckets", async (c) => {
      const { name } = await c.req.json();
      if (!state.hasR2) return createErrorResponse(403, 10042, "Please enable R2 through the Cloudflare Dashboard.");
      if (state.buckets.has(name))
        return createErrorResponse(409, 10004, "The bucket you tried to create already exists, and you own it.");
      state.buckets.add(name);
      return createSuccessResponse({ name });
    })
    .get("/r2/buckets/:name", (c) =>
      state.buckets.has(c.req.param("name"))
        ? createSuccessResponse(c.req.param())
        : createErrorResponse(404, 10006, "No bucket"),
    )
    .get("/d1/database", () => createSuccessResponse([...state.databases].map(([uuid, { name }]) => ({ uuid, name }))))
    .post("/d1/database", async (c) => {
      const [{ name }, uuid] = [await c.req.json(), crypto.randomUUID()];
      state.databases.set(uuid, { name, sqlite: new DatabaseSync(":memory:") });
      return createSuccessResponse({ uuid, name });
    })
    .post("/d1/database/:id/query", async (c) => {
      const [{ sql }, { sqlite }] = [await c.req.json(), state.databases.get(c.req.param("id"))!];
      const results = /^\s*SELECT/i.test(sql) ? sqlite.prepare(sql).all() : (sqlite.exec(sql) ?? []);
      return createSuccessResponse([{ success: true, results, meta: { duration: 1 } }]);
    })
    .get("/workers/subdomain", () => createSuccessResponse({ subdomain: "example" }))
    .get("/workers/scripts", () =>
      createSuccessResponse([...state.workers].map(([id, { tag }]) => ({ id, migration_tag: tag }))),
    )
    .post("/workers/scripts/:name/assets-upload-session", () =>
      createSuccessResponse({ jwt: "e30.e30.e30", buckets: [] }),
    )
    .put("/workers/scripts/:name", async (c) => {
      state.workers.set(c.req.param("name"), await parseWorkerUpload(c.req.param("name"), c.req.raw));
      return createSuccessResponse({ id: c.req.param("name"), deployment_id: crypto.randomUUID(), startup_time_ms: 1 });
    })
    .use("/workers/:kind/:name/*", async (c, next) =>
      state.workers.has(c.req.param("name")) ? next() : createWorkerNotFoundResponse(),
    )
    .get("/workers/services/:name", (c) => {
      const script = {
        tag: "tag",
        last_deployed_from: "wrangler",
        migration_tag: state.workers.get(c.req.param("name"))!.tag,
      };
      return createSuccessResponse({ default_environment: { environment: "production", script } });
    })
    .get("/workers/scripts/:name/secrets", (c) =>
      createSuccessResponse(
        Object.keys(state.workers.get(c.req.param("name"))!.secrets).map((name) => ({ name, type: "secret_text" })),
      ),
    )
    .get("/workers/scripts/:name/settings", (c) =>
      createSuccessResponse({ bindings: state.workers.get(c.req.param("name"))!.metadata.bindings }),
    )
    .post("/workers/scripts/:name/versions", async (c) => {
      const id = crypto.randomUUID();
      versions.set(id, await parseWorkerUpload(c.req.param("name"), c.req.raw));
      return createSuccessResponse({ id, resources: { script: { etag: id } }, startup_time_ms: 1 });
    })
    .get("/workers/scripts/:name/deployments", () => createSuccessResponse({ deployments: [] }))
    .post("/workers/scripts/:name/deployments", async (c) => {
      const { versions: deployedVersions, ...rest } = await c.req.json();
      const version = versions.get(deployedVersions[0].version_id)!;
      state.workers.set(c.req.param("name"), { ...version, metadata: { ...version.metadata, ...rest } });
      return createSuccessResponse({ id: crypto.randomUUID() });
    })
    .get("/workers/workers/:name", (c) =>
      createSuccessResponse({ name: c.req.param("name"), subdomain: { enabled: true, previews_enabled: true } }),
    )
    .on(["GET", "POST"], "/workers/scripts/:name/subdomain", () =>
      createSuccessResponse({ enabled: true, previews_enabled: true }),
    )
    .patch("/workers/scripts/:name/script-settings", () => createSuccessResponse({}))
    .put("/workers/scripts/:name/schedules", async (c) => createSuccessResponse({ schedules: await c.req.json() }));

  const api = new Hono()
    .get("/user/tokens/verify", () => createSuccessResponse({ status: "active" }))
    .get("/user", () => createSuccessResponse({ email: "operator@example.com" }))
    .get("/accounts", () => createSuccessResponse(state.accounts))
    .get("/memberships", () => createSuccessResponse(state.accounts.map((entry) => ({ account: entry }))))
    .route("/accounts/:account", account)
    .onError((error) => createErrorResponse(400, 7500, error.message))
    .notFound((c) => {
      state.unhandledRequests.push(`${c.req.method} ${c.req.path}`);
      return createErrorResponse(404, 7003, "No route");
    });

  const server = createServer(async (request, response) => {
    const { method = "", url, headers } = request;
    const body = await buffer(request);
    state.requests.push(`${method} ${url}`);
    const apiResponse = state.failurePattern?.test(`${method} ${url}`)
      ? createErrorResponse(403, 10000, "Authentication error")
      : await api.request(url!, {
          method,
          headers: headers as Record<string, string>,
          body: body.length ? body : undefined,
        });
    response.writeHead(apiResponse.status, { "content-type": "application/json" }).end(await apiResponse.text());
  });
  server.on("connect", ({ url }, socket) => {
    state.unhandledRequests.push(`CONNECT ${url}`);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  /** Environment variables for wrangler. The mock is also its HTTP proxy, so requests for other hosts are blocked. */
  const environment = { CLOUDFLARE_API_BASE_URL: origin, HTTPS_PROXY: origin, CLOUDFLARE_API_TOKEN: "mock-token" };
  return { state, environment, close: () => void server.close() };
}
