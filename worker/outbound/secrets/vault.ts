import type { Env } from "../../env.ts";
import { RequestBuildError } from "../../graph/request-build-error.ts";
import { readSecrets, type SecretRow, writeSecret } from "../../store/secrets.ts";
import { decryptValue, encryptValue } from "../secrets.ts";

/** Normalizes `API.example.com`, `https://api.example.com/v1` or `*.example.com` to a host pattern. */
export function normalizeHost(input: string): string | undefined {
  const [, wildcard = "", rest = ""] = /^(?:https?:\/\/)?(\*\.)?(.*)$/is.exec(input.trim()) ?? [];
  if (!URL.canParse(`https://${rest}`)) return undefined;
  const { hostname } = new URL(`https://${rest}`);
  return !/^[\w.:[\]-]+$/.test(hostname) || (wildcard && !hostname.includes(".")) ? undefined : wildcard + hostname;
}

export function isBoundToHost(hosts: string[], host: string): boolean {
  return hosts.some((pattern) => (pattern.startsWith("*.") ? host.endsWith(pattern.slice(1)) : pattern === host));
}

export async function storeSecret(env: Env, name: string, value: string, hosts: string[]): Promise<SecretRow> {
  const ciphertext = await encryptValue(env, value, buildEncryptionContext({ name, hosts }));
  const row = { name, hosts, sealed: ciphertext, updatedAt: new Date().toISOString() };
  await writeSecret(env.DB, row);
  return row;
}

/** Decrypts all secrets bound to `host`. Throws a `RequestBuildError` if one of `requiredNames` is unavailable. */
export async function decryptSecrets(env: Env, host: string, requiredNames: string[]): Promise<Record<string, string>> {
  const rows = await readSecrets(env.DB);
  const decrypted = new Map<string, string>();
  for (const row of rows.filter(({ hosts }) => isBoundToHost(hosts, host))) {
    const value = await decryptValue(env, row.sealed, buildEncryptionContext(row)).catch(() => undefined);
    if (value !== undefined) decrypted.set(row.name, value);
  }
  const missingName = requiredNames.find((name) => !decrypted.has(name));
  if (missingName === undefined) return Object.fromEntries(decrypted);
  throw new RequestBuildError(
    "secret",
    describeMissingSecret(
      missingName,
      host,
      rows.find(({ name }) => name === missingName),
    ),
  );
}

function describeMissingSecret(name: string, host: string, row: SecretRow | undefined): string {
  if (!row) return `There is no secret ${name}. Add it under Secrets, for the host ${host}.`;
  if (!isBoundToHost(row.hosts, host))
    return `The secret ${name} is bound to ${row.hosts.join(", ")}, and not to ${host}.`;
  return `The secret ${name} cannot be decrypted with the current CALLSHEET_SECRET_KEY. Enter it again.`;
}

/**
 * Builds the AES-GCM additional authenticated data. It includes `hosts`, so editing the row cannot redirect the secret
 * to another host.
 */
function buildEncryptionContext({ name, hosts }: Pick<SecretRow, "name" | "hosts">): string {
  return JSON.stringify([name, hosts]);
}
