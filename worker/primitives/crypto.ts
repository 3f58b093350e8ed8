import { createHash, randomBytes } from "node:crypto";

export function generateRandomToken(): string {
  return randomBytes(24).toString("base64url");
}

/** Returns the hex digest of `text`. It is unsalted, so it is safe for random tokens but not for passwords. */
export function computeSha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
