import * as fc from "fast-check";
import { expect, test } from "vitest";
import { redactSecrets } from "../../worker/outbound/secrets/redaction.ts";
import { isBoundToHost, normalizeHost } from "../../worker/outbound/secrets/vault.ts";
import { decryptValue, encryptValue } from "../../worker/outbound/secrets.ts";

const env = { CALLSHEET_SECRET_KEY: "one" };

test("decrypts a value only with the same key and context", async () => {
  const ciphertext = await encryptValue(env, "pässword", "a");
  expect([await decryptValue(env, ciphertext, "a"), ciphertext === (await encryptValue(env, "pässword", "a"))]).toEqual(
    ["pässword", false],
  );
  await expect(decryptValue(env, ciphertext, "b")).rejects.toThrow();
  await expect(decryptValue({ CALLSHEET_SECRET_KEY: "two" }, ciphertext, "a")).rejects.toThrow();
  await expect(encryptValue({}, "text")).rejects.toThrow(/CALLSHEET_SECRET_KEY/);
});

test("matches a host binding exactly or by a subdomain wildcard", () => {
  expect([" https://API.example.com:8443/v1", "*.example.com", "*.com", "*", ""].map(normalizeHost)).toEqual([
    "api.example.com",
    "*.example.com",
    undefined,
    undefined,
    undefined,
  ]);
  const hosts = ["a.shop.example", "shop.example", "myshop.example", "api.example", "x.api.example"];
  expect(hosts.filter((host) => isBoundToHost(["*.shop.example", "api.example"], host))).toEqual([
    "a.shop.example",
    "api.example",
  ]);
});

test("redacts a secret in every encoding that a server may echo", async () => {
  const toBase64 = (text: string) => Buffer.from(text).toString("base64");
  const property = fc.property(
    fc.stringMatching(/^k[A-Za-z0-9/+ "&é]{11,30}$/),
    fc.stringMatching(/^[a-z]{0,5}$/),
    (secret, user) => {
      const encodedForms = [
        secret,
        secret.toUpperCase(),
        encodeURIComponent(secret),
        String(new URLSearchParams({ q: secret })),
        JSON.stringify(secret),
        toBase64(secret),
        toBase64(`${user}:${secret}`),
        Buffer.from(secret).toString("hex"),
      ];
      for (const encodedForm of encodedForms) {
        const result: any = redactSecrets({ ok: true, value: { [encodedForm]: [`got ${encodedForm}.`] } }, [secret]);
        expect(JSON.stringify(result.value).match(/\[secret\]/g), encodedForm).toHaveLength(2);
      }
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 100 });
});
