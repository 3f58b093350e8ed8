import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { SETTINGS, type Settings } from "../../worker/env.ts";
import { loadOrCreateSecret, parseSettings, readEnvFile } from "../local/settings.ts";

/**
 * File names of the generated secrets. They are never overwritten: a new key could not decrypt stored secrets, and a
 * new token would invalidate the operator's token.
 */
const GENERATED_SECRET_FILES = { CALLSHEET_TOKEN: "token", CALLSHEET_SECRET_KEY: "secret-key" } as const;

export type SecretPlan = { upload: Settings; notes: string[]; token?: string };

export function readSettings(file: string): Settings {
  const variables = readEnvFile(file);
  const localNames = ["PORT", "CALLSHEET_DATA", "CALLSHEET_URL"];
  const unknownName = Object.keys(variables).find((name) => ![...SETTINGS, ...localNames].includes(name));
  if (unknownName) throw new Error(`${file} sets the unknown environment variable ${unknownName}.`);
  return parseSettings(variables);
}

/**
 * Determines which secrets to upload. Cloudflare secrets are write-only, so generated values are saved in `directory`
 * before upload.
 */
export function planSecrets(settings: Settings, deployedNames: string[], directory: string): SecretPlan {
  const { CALLSHEET_TOKEN: _token, CALLSHEET_SECRET_KEY: _key, ...rest } = settings;
  const upload: Settings = rest;
  const notes: string[] = [];
  for (const [name, file] of Object.entries(GENERATED_SECRET_FILES) as [
    keyof typeof GENERATED_SECRET_FILES,
    string,
  ][]) {
    if (deployedNames.includes(name)) {
      if (settings[name]) notes.push(`${name} is already set, and is left as it is.`);
    } else if (settings[name]) upload[name] = settings[name];
    else {
      mkdirSync(directory, { recursive: true, mode: 0o700 });
      upload[name] = loadOrCreateSecret(join(directory, file));
      notes.push(`The only copy of ${name} is ${join(directory, file)}. Keep it safe.`);
    }
  }
  const tokenPath = join(directory, GENERATED_SECRET_FILES.CALLSHEET_TOKEN);
  return {
    upload,
    notes,
    token: upload.CALLSHEET_TOKEN ?? (existsSync(tokenPath) ? loadOrCreateSecret(tokenPath) : undefined),
  };
}
