import { cloudflareTest, readD1Migrations } from "@cloudflare/vitest-plugin";
import { wranglerConfig } from "../../cli/wrangler-config.ts";

/** Runs a test file in workerd with D1, R2 and the Durable Objects, which share the test's isolate and globals. */
export async function createWorkerdPlugin() {
  process.env.CLOUDFLARE_CF_FETCH_ENABLED = "false";
  const bindings = {
    TEST_MIGRATIONS: await readD1Migrations("migrations"),
    CALLSHEET_TOKEN: "test-token",
    CALLSHEET_SECRET_KEY: "test-secret-key",
    CALLSHEET_LOCAL: "1",
    TWILIO_ACCOUNT_SID: "AC1",
    TWILIO_AUTH_TOKEN: "test-auth-token",
    TWILIO_BASE_URL: "https://twilio.invalid",
  };
  const compatibilityDate = wranglerConfig.compatibility_date;
  const durableObjects = Object.fromEntries(
    wranglerConfig.durable_objects.bindings.map(({ name, class_name }) => [
      name,
      { className: class_name, useSQLite: true },
    ]),
  );
  return cloudflareTest({
    main: "test/support/workerd-main.ts",
    miniflare: { compatibilityDate, durableObjects, d1Databases: ["DB"], r2Buckets: ["BUCKET"], bindings },
  });
}
