import { getPendingMigrations } from "../local/migrate.ts";
import type { Wrangler } from "./wrangler.ts";

type Account = { id: string; name: string };

/**
 * Resolves the Cloudflare account. `requestedAccount` is an id or a name. An id is not verified, because a scoped API
 * token may lack permission to list accounts.
 */
export async function chooseAccount(wrangler: Wrangler, requestedAccount: string | undefined): Promise<string> {
  if (requestedAccount && /^[0-9a-f]{32}$/.test(requestedAccount)) return requestedAccount;
  const { accounts } = await wrangler.runJson<{ accounts: Account[] }>(["whoami", "--json"]);
  const [match, ...others] = accounts.filter(({ name }) => !requestedAccount || name === requestedAccount);
  if (match && others.length === 0) return match.id;
  const reason = match ? "You have several Cloudflare accounts." : `You have no account named "${requestedAccount}".`;
  const list = accounts.map(({ id, name }) => `\n  ${id}  ${name}`).join("");
  throw new Error(`${reason} Choose one with --account <id>:${list}`);
}

/** Returns the Worker's secret names. Returns undefined only if Cloudflare reports that the Worker does not exist. */
export async function findSecretNames(wrangler: Wrangler): Promise<string[] | undefined> {
  const secrets = await wrangler.runJson<{ name: string }[]>(["secret", "list"], /Worker ".*" not found/);
  return secrets?.map(({ name }) => name);
}

export async function findDatabase(wrangler: Wrangler): Promise<string | undefined> {
  const databases = await wrangler.runJson<{ uuid: string; name: string }[]>(["d1", "list", "--json"]);
  return databases.find(({ name }) => name === wrangler.name)?.uuid;
}

export async function createDatabase(wrangler: Wrangler): Promise<string> {
  await wrangler.run(["d1", "create", wrangler.name, "--no-update-config"]);
  const id = await findDatabase(wrangler);
  if (!id) throw new Error(`Cloudflare does not list the new database ${wrangler.name} yet. Deploy again.`);
  return id;
}

export async function ensureBucket(wrangler: Wrangler): Promise<void> {
  await wrangler.run(["r2", "bucket", "create", wrangler.name, "--no-update-config"], /already exists/);
}

/** Applies the pending D1 migrations and returns their names. */
export async function migrateDatabase(wrangler: Wrangler): Promise<string[]> {
  const query = ["d1", "execute", "DB", "--remote", "--json", "--command", "SELECT name FROM d1_migrations"];
  const [queryResult] = (await wrangler.runJson<{ results: { name: string }[] }[]>(query, /no such table/)) ?? [];
  const pending = getPendingMigrations(queryResult?.results.map(({ name }) => name) ?? []);
  if (pending.length > 0) await wrangler.run(["d1", "migrations", "apply", "DB", "--remote", "--force"]);
  return pending;
}
