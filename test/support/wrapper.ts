import { wranglerConfig } from "../../cli/wrangler-config.ts";

/**
 * Returns the source of a module that wraps the built Worker and adds abort and storage methods to each Durable Object.
 */
export function buildWrapperSource(): string {
  const classes = wranglerConfig.durable_objects.bindings.map(
    ({ class_name }) => `export class ${class_name} extends built.${class_name} {
      abortForTest() { this.ctx.abort("Aborted by a test"); }
      readForTest(key) { return this.ctx.storage.kv.get(key); }
      listForTest() { return [...this.ctx.storage.kv.list()]; }
      queryForTest(query) { return [...this.ctx.storage.sql.exec(query).raw()]; }
      async replaceForTest({ values, statements }) {
        await this.ctx.storage.deleteAll();
        for (const [key, value] of values) this.ctx.storage.kv.put(key, value);
        for (const statement of statements) this.ctx.storage.sql.exec(statement);
      }
      writeForTest(key, value) { this.ctx.storage.kv.put(key, value); }
    }`,
  );
  return `import * as built from "./index.js";
    ${classes.join("\n")}
    export default {
      async fetch(request, env, context) {
        const [, , area, action, binding, name] = new URL(request.url).pathname.split("/");
        if (area !== "__test") return built.default.fetch(request, env, context);
        if (action === "ask") {
          const [method, ...args] = await request.json();
          return Response.json((await env[binding].getByName(decodeURIComponent(name))[method](...args)) ?? null);
        }
        if (action === "cron") await built.default.scheduled({ scheduledTime: Number(binding) }, env, context);
        else await env[binding].getByName(decodeURIComponent(name)).abortForTest().catch(() => {});
        return Response.json({});
      },
    };`;
}
