import { afterEach, expect, test, vi } from "vitest";
import { fetchWithGuard } from "../../worker/outbound/guarded-fetch.ts";

const request = { method: "POST", url: "https://a.example/", headers: { "x-key": "k", accept: "*/*" }, body: "{}" };

/** Stubs `fetch` to redirect once, so no network request is made. Returns the recorded calls. */
function stubRedirect(status: number, location: string) {
  const fetch = vi.fn(async (_url: string, _init: any) => new Response("done"));
  fetch.mockResolvedValueOnce(new Response(null, { status, headers: { location } }));
  vi.stubGlobal("fetch", fetch);
  return fetch.mock.calls;
}

afterEach(() => vi.unstubAllGlobals());

test("blocks a redirect to a non-public host", async () => {
  const calls = stubRedirect(302, "https://db.internal/");
  await expect(fetchWithGuard({}, request)).rejects.toMatchObject({ reason: "blocked" });
  expect(calls).toHaveLength(1);
});

test("strips custom headers on a cross-origin redirect", async () => {
  const calls = stubRedirect(302, "https://b.example/");
  await fetchWithGuard({}, request, { hasSecrets: true });
  const { method, headers, body } = calls[1]![1];
  expect({ method, headers, body }).toEqual({ method: "GET", headers: { accept: "*/*" }, body: undefined });
});

test("forwards a body that may contain a secret only on a same-origin redirect", async () => {
  stubRedirect(307, "https://b.example/");
  await expect(fetchWithGuard({}, request, { hasSecrets: true })).rejects.toMatchObject({ reason: "blocked" });
  const calls = stubRedirect(307, "/moved");
  await fetchWithGuard({}, request, { hasSecrets: true });
  expect(calls[1]).toMatchObject(["https://a.example/moved", { method: "POST", body: "{}", headers: request.headers }]);
});

test("rejects after more than 5 redirects", async () => {
  vi.stubGlobal("fetch", async () => new Response(null, { status: 302, headers: { location: "/again" } }));
  await expect(fetchWithGuard({}, request)).rejects.toThrow(/more than 5 times/);
});
