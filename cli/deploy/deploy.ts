import { join } from "node:path";
import type { Settings } from "../../worker/env.ts";
import { buildSignInUrl } from "../sign-in-link.ts";
import {
  chooseAccount,
  createDatabase,
  ensureBucket,
  findDatabase,
  findSecretNames,
  migrateDatabase,
} from "./resources.ts";
import { planSecrets } from "./secrets.ts";
import type { Wrangler } from "./wrangler.ts";

export type Deployment = { account: string | undefined; settings: Settings; data: string };

/** Deploys the Worker. Every step is idempotent, so the first deploy, an upgrade and a retry share one code path. */
export async function deployWorker(
  wrangler: Wrangler,
  { account: requestedAccount, settings, data: dataDirectory }: Deployment,
): Promise<void> {
  const { name } = wrangler;
  const account = await chooseAccount(wrangler, requestedAccount);
  wrangler.setAccount(account);
  // Sequential, because concurrent wrangler processes can invalidate the login when both refresh it.
  const deployedSecretNames = await findSecretNames(wrangler);
  const database = await findDatabase(wrangler);
  if (deployedSecretNames && !database) {
    throw new Error(
      `This account has a Worker named ${name} and no database of that name, so it may not be a Callsheet deployment. Specify a different --name, or delete that Worker.`,
    );
  }
  console.log(`${deployedSecretNames ? "Upgrading" : "Deploying"} ${name} in account ${account}.`);
  await ensureBucket(wrangler);
  wrangler.configure(database ?? (await createDatabase(wrangler)));
  for (const migration of await migrateDatabase(wrangler)) console.log(`Applied ${migration}.`);

  const { upload, notes, token } = planSecrets(
    settings,
    deployedSecretNames ?? [],
    join(dataDirectory, "deployments", `${name}-${account}`),
  );
  // Secrets are uploaded with the code, so no version serves requests without them.
  const secrets = Object.keys(upload).length > 0 ? ["--secrets-file", wrangler.writeFile("secrets.json", upload)] : [];
  const output = await wrangler.run(["deploy", ...secrets]);
  const targets = wrangler.readDeployedTargets();
  if (!targets) throw new Error(`wrangler deploy reported no deployed version.\n${output}`);

  for (const note of notes) console.log(note);
  const origin = settings.CALLSHEET_PUBLIC_URL ?? targets.find((target) => target.startsWith("https://"));
  if (!origin) console.log("Deployed. The Worker has no workers.dev address, so open it at its own domain.");
  else if (token) console.log(`Sign in: ${buildSignInUrl(origin, token)}`);
  else console.log(`Sign in: ${origin} (its accounts and its token are unchanged)`);
}
