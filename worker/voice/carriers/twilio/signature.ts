import { createHmac } from "node:crypto";
import { timingSafeEqual } from "hono/utils/buffer";
import type { Settings } from "../../../env.ts";

const HASH_ALGORITHMS = new Map([
  ["HMAC_SHA1", "sha1"],
  ["HMAC_SHA256", "sha256"],
]);

/**
 * Verifies the webhook signature with `TWILIO_AUTH_TOKEN` and SHA-1, or with `TWILIO_SIGNING_KEY` if the
 * `X-Twilio-Webhooks-Signature-Settings` header is present.
 */
export async function hasValidSignature(
  env: Settings,
  url: string,
  form: URLSearchParams,
  headers: Headers,
): Promise<boolean> {
  const settings = headers.get("X-Twilio-Webhooks-Signature-Settings");
  const hash = settings === null ? "sha1" : HASH_ALGORITHMS.get(settings.match(/algorithm=(\w+)/)?.[1] ?? "");
  const secret = settings === null ? env.TWILIO_AUTH_TOKEN : env.TWILIO_SIGNING_KEY;
  if (!hash || !secret) return false;

  const fields = [...new Set(form.keys())]
    .sort()
    .flatMap((name) => [...new Set(form.getAll(name))].sort().map((value) => name + value))
    .join("");
  // The URL that Twilio signs sometimes includes the default port.
  const { protocol, hostname, port, pathname, search } = new URL(url);
  const urlWithPort = `${protocol}//${hostname}:${port || (protocol === "https:" ? 443 : 80)}${pathname}${search}`;
  for (const signedUrl of [url, urlWithPort]) {
    const expected = createHmac(hash, secret).update(`${signedUrl}${fields}`).digest("base64");
    if (await timingSafeEqual(expected, headers.get("X-Twilio-Signature") ?? "")) return true;
  }
  return false;
}
