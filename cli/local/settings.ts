import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { SETTINGS, type Settings } from "../../worker/env.ts";

export const DEFAULT_PORT = "8787";
export const DEFAULT_DATA_DIRECTORY = ".callsheet";

export type LocalSettings = { port: number; data: string; settings: Settings & { CALLSHEET_TOKEN: string } };

export function readEnvFile(path: string): NodeJS.ProcessEnv {
  return parseEnv(new TextDecoder().decode(readFileSync(path)));
}

/**
 * Merges `.dev.vars` with `environment`, which takes precedence. The file is not read if `environment` sets
 * `CALLSHEET_TOKEN`.
 */
export function readVariables(environment: NodeJS.ProcessEnv, directory: string): NodeJS.ProcessEnv {
  const path = join(directory, ".dev.vars");
  if (environment.CALLSHEET_TOKEN || !existsSync(path)) return environment;
  return { ...readEnvFile(path), ...environment };
}

/** Reads the secret at `path`, generating a random one if the file does not exist. */
export function loadOrCreateSecret(path: string): string {
  if (!existsSync(path)) writeFileSync(path, randomBytes(32).toString("hex"), { mode: 0o600 });
  return readFileSync(path, "utf8").trim();
}

export function parseSettings(variables: NodeJS.ProcessEnv): Settings {
  const configured: Settings = Object.fromEntries(
    SETTINGS.map((name) => [name, variables[name]?.trim()]).filter(([, value]) => value),
  );
  if (
    configured.CALLSHEET_PUBLIC_URL &&
    !/^https?:$/.test(URL.parse(configured.CALLSHEET_PUBLIC_URL)?.protocol ?? "")
  ) {
    throw new Error(`CALLSHEET_PUBLIC_URL must start with https://, as in https://calls.example.com.`);
  }
  return configured;
}

export function loadLocalSettings(environment: NodeJS.ProcessEnv, directory: string): LocalSettings {
  const variables = readVariables(environment, directory);
  const port = variables.PORT?.trim() || DEFAULT_PORT;
  if (!/^\d+$/.test(port) || Number(port) > 65535) throw new Error(`PORT must be a number up to 65535, not "${port}".`);
  const data = resolve(directory, variables.CALLSHEET_DATA || DEFAULT_DATA_DIRECTORY);
  mkdirSync(data, { recursive: true, mode: 0o700 });
  const configured = parseSettings(variables);
  const settings = {
    ...configured,
    CALLSHEET_TOKEN: configured.CALLSHEET_TOKEN ?? loadOrCreateSecret(join(data, "token")),
    CALLSHEET_SECRET_KEY: configured.CALLSHEET_SECRET_KEY ?? loadOrCreateSecret(join(data, "secret-key")),
  };
  return { port: Number(port), data, settings };
}
