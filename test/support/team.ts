import assert from "node:assert/strict";
import type { App } from "./app.ts";

export const PASSWORD = "a long enough password";

export function getInvitationToken(link: string): string {
  return link.split("#invitation=")[1]!;
}

/** Creates a client that sends the session cookie set by `response`. */
export function createSessionClient(app: App, response: Awaited<ReturnType<App["send"]>>) {
  assert.equal(response.status, 200, JSON.stringify(response.body));
  const cookie = response.headers
    .getSetCookie()
    .map((line) => line.split(";")[0])
    .join("; ");
  const send = (method: string, path: string, body?: unknown) =>
    app.send(method, path, body, null, { cookie, origin: app.origin });
  return { ...response.body.user, cookie, send };
}

export async function createOwner(app: App, name = "owner") {
  return createSessionClient(
    app,
    await app.send("POST", "/team/owner", { name, email: `${name}@example.com`, password: PASSWORD }),
  );
}

export async function joinTeam(app: App, role: string, name = role) {
  const { link } = await app.ok("POST", "/team/invitations", { email: `${name}@example.com`, role });
  const requestBody = { token: getInvitationToken(link), name, password: PASSWORD };
  return createSessionClient(app, await app.send("POST", "/invitation/accept", requestBody, null));
}
