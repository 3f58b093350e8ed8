import { Buffer } from "node:buffer";
import type { Env } from "../env.ts";
import { RequestBuildError } from "../graph/request-build-error.ts";

type SecretKeyEnv = Pick<Env, "CALLSHEET_SECRET_KEY">;

const NONCE_BYTES = 12;

/** Encrypts with AES-GCM. `context` is authenticated data, so a ciphertext copied to another row fails to decrypt. */
export async function encryptValue(env: SecretKeyEnv, plaintext: string, context = ""): Promise<string> {
  const iv = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
  const algorithm = { name: "AES-GCM", iv, additionalData: Buffer.from(context) };
  const ciphertext = await crypto.subtle.encrypt(algorithm, await deriveKey(env), Buffer.from(plaintext));
  return Buffer.concat([iv, new Uint8Array(ciphertext)]).toString("base64");
}

export async function decryptValue(env: SecretKeyEnv, ciphertext: string, context = ""): Promise<string> {
  const bytes = Buffer.from(ciphertext, "base64");
  const algorithm = { name: "AES-GCM", iv: bytes.subarray(0, NONCE_BYTES), additionalData: Buffer.from(context) };
  return Buffer.from(
    await crypto.subtle.decrypt(algorithm, await deriveKey(env), bytes.subarray(NONCE_BYTES)),
  ).toString();
}

async function deriveKey({ CALLSHEET_SECRET_KEY: keyMaterial }: SecretKeyEnv): Promise<CryptoKey> {
  if (!keyMaterial)
    throw new RequestBuildError(
      "no-secret-key",
      "CALLSHEET_SECRET_KEY is unset. Set it to a long random string to store secrets.",
    );
  const digest = await crypto.subtle.digest("SHA-256", Buffer.from(keyMaterial));
  return crypto.subtle.importKey("raw", digest, "AES-GCM", false, ["encrypt", "decrypt"]);
}
