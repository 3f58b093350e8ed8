import { expect, test } from "vitest";
import { getBlockedUrlReason } from "../../worker/outbound/url-guard.ts";

const isAllowed = (url: string, allowLoopback: boolean) =>
  getBlockedUrlReason(new URL(url), { allowLoopback }) === undefined;
const checkUrl = (url: string) => ({ deployed: isAllowed(url, false), local: isAllowed(url, true) });

test.each([
  "https://api.example.com/a",
  "https://api.example.com.:8443/",
  "https://172.32.0.1/",
  "https://[2606:4700::1]/",
])("allows the public URL %s", (url) => expect(checkUrl(url)).toEqual({ deployed: true, local: true }));

test.each(["http://127.0.0.1:9/", "https://localhost/", "http://[::1]/", "https://2130706433/", "https://0x7f.1/"])(
  "allows %s only with allowLoopback",
  (url) => expect(checkUrl(url)).toEqual({ deployed: false, local: true }),
);

test.each([
  "http://api.example.com/",
  "ftp://localhost/",
  "https://user:pass@api.example.com/",
  "https://10.0.0.1/",
  "https://172.31.255.255/",
  "https://192.168.1.1/",
  "https://169.254.0.1/",
  "https://100.64.0.1/",
  "https://0/",
  "https://224.0.0.1/",
  "https://[fd00::1]/",
  "https://[fe80::1]/",
  "https://[::ffff:10.0.0.1]/",
  "https://[2002:a00:1::]/",
  "https://[64:ff9b::a00:1]/",
  "https://printer/",
  "https://db.internal./",
  "https://a.localhost/",
  "https://nas.local/",
  "https://replace-me.invalid/",
  "http://127.example.com/",
])("blocks %s regardless of allowLoopback", (url) => expect(checkUrl(url)).toEqual({ deployed: false, local: false }));
