import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { resolvePackagePath } from "../package-root.ts";
import { wranglerConfig } from "../wrangler-config.ts";

const COMMAND_TIMEOUT_MS = 15 * 60_000;
const QUIET_ENV = {
  WRANGLER_HIDE_BANNER: "true",
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
};

const ERROR_HINTS: [RegExp, string][] = [
  [
    /"loggedIn": ?false|set a CLOUDFLARE_API_TOKEN/,
    "You are not logged in to Cloudflare. Run `npx wrangler login`, or set CLOUDFLARE_API_TOKEN.",
  ],
  [
    /\[code: (10042|10136)\]/,
    "R2 is not enabled on this account. Enable it under R2 Object Storage in Cloudflare's dashboard, and deploy again.",
  ],
];

/** Runs wrangler with a generated configuration in `directory`. No TTY is attached, so wrangler never prompts. */
export class Wrangler {
  readonly name: string;
  readonly #directory: string;
  #account: string | undefined;

  constructor(name: string, directory: string) {
    this.name = name;
    this.#directory = directory;
    this.configure();
  }

  setAccount(id: string): void {
    this.#account = id;
  }

  /** Writes a copy of `wrangler.toml` with this deployment's name, absolute paths and no build step. */
  configure(databaseId?: string): void {
    const { name } = this;
    const { main, assets, d1_databases, r2_buckets } = wranglerConfig;
    const database = { database_name: name, database_id: databaseId, migrations_dir: resolvePackagePath("migrations") };
    this.writeFile("wrangler.json", {
      ...wranglerConfig,
      name,
      build: undefined,
      main: resolvePackagePath(main),
      assets: { ...assets, directory: resolvePackagePath(assets.directory) },
      d1_databases: d1_databases.map((binding) => ({ ...binding, ...database })),
      r2_buckets: r2_buckets.map((binding) => ({ ...binding, bucket_name: name })),
      keep_vars: true,
    });
  }

  writeFile(name: string, contents: object): string {
    writeFileSync(join(this.#directory, name), JSON.stringify(contents), { mode: 0o600 });
    return join(this.#directory, name);
  }

  /** Returns stdout. On failure, returns undefined if the output matches `expectedError`, and throws otherwise. */
  run(args: string[], expectedError?: RegExp): Promise<string | undefined> {
    const program = join(dirname(createRequire(import.meta.url).resolve("wrangler/package.json")), "bin/wrangler.js");
    const commandEnv = {
      CLOUDFLARE_ACCOUNT_ID: this.#account,
      WRANGLER_OUTPUT_FILE_PATH: join(this.#directory, "output"),
    };
    const options = {
      env: { ...process.env, ...QUIET_ENV, ...commandEnv },
      timeout: COMMAND_TIMEOUT_MS,
      maxBuffer: 2 ** 26,
    };
    const argv = [program, ...args, "--config", join(this.#directory, "wrangler.json")];
    return new Promise((resolve, reject) => {
      const child = execFile(process.execPath, argv, options, (error, stdout, stderr) => {
        if (!error) return resolve(stripVTControlCharacters(stdout));
        const output = stripVTControlCharacters(`${stdout}\n${stderr}`).trim();
        if (expectedError?.test(output)) return resolve(undefined);
        const hint = ERROR_HINTS.find(([pattern]) => pattern.test(output))?.[1];
        const cause = stderr.includes("ERROR") ? stripVTControlCharacters(stderr).trim() : output;
        reject(
          new Error(
            hint ??
              `wrangler ${args.slice(0, 2).join(" ")} failed. The deploy is idempotent and can be retried.\n${cause}`,
          ),
        );
      });
      child.stdin?.end();
    });
  }

  async runJson<Result>(args: string[]): Promise<Result>;
  async runJson<Result>(args: string[], expectedError: RegExp): Promise<Result | undefined>;
  async runJson(args: string[], expectedError?: RegExp): Promise<unknown> {
    const stdout = await this.run(args, expectedError);
    return stdout === undefined ? undefined : JSON.parse(stdout);
  }

  /** Returns the targets of the last deploy, or undefined if no version was deployed. */
  readDeployedTargets(): string[] | undefined {
    const entries = readFileSync(join(this.#directory, "output"), "utf8").trim().split("\n");
    const deploy = entries.map((entry) => JSON.parse(entry)).findLast(({ type }) => type === "deploy");
    return deploy?.version_id ? (deploy.targets ?? []) : undefined;
  }
}
