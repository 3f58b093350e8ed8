import { Buffer } from "node:buffer";

const TOLERANCE_SECONDS = 300;

/** Verifies the Ed25519 signature of `<timestamp>|<raw body>`. */
export async function hasValidSignature(publicKey: string, body: string, headers: Headers): Promise<boolean> {
  const timestamp = headers.get("telnyx-timestamp");
  const signature = Buffer.from(headers.get("telnyx-signature-ed25519") ?? "", "base64");
  const isFresh = Math.abs(Date.now() / 1000 - Number(timestamp)) <= TOLERANCE_SECONDS;
  const rawKey = Buffer.from(publicKey, "base64");
  if (!isFresh || signature.length !== 64 || rawKey.length !== 32) return false;
  const key = await crypto.subtle.importKey("raw", rawKey, "Ed25519", false, ["verify"]);
  return crypto.subtle.verify("Ed25519", key, signature, Buffer.from(`${timestamp}|${body}`));
}
