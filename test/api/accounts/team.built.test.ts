import { readdirSync, readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { resolvePackagePath } from "../../../cli/package-root.ts";
import { buildAgentDocument, buildMergeNode, buildParallelEdge } from "../../agents/documents.ts";
import { type App, startApp } from "../../support/app.ts";
import { createGreeterDocument } from "../../support/samples.ts";
import { createOwner, createSessionClient, getInvitationToken, joinTeam, PASSWORD } from "../../support/team.ts";

let app: App;
let owner: Awaited<ReturnType<typeof createOwner>>;
let existingWorkflowId: string;
beforeAll(async () => {
  app = await startApp();
  existingWorkflowId = await app.publish(createGreeterDocument());
  owner = await createOwner(app);
});
afterAll(() => app.stop());

const buildIpHeaders = (address: string) => ({ "cf-connecting-ip": address });
const signIn = (email: string, password = PASSWORD, address = "192.0.2.1") =>
  app.send("POST", "/session", { email, password }, null, buildIpHeaders(address));
const acceptInvitation = (link: string, password = PASSWORD) =>
  app.send("POST", "/invitation/accept", { token: getInvitationToken(link), password }, null);
const getReadStatus = async (member: typeof owner) => (await member.send("GET", "/workflows")).status;
const dumpTable = async (table: string) =>
  JSON.stringify((await app.db.prepare(`select * from ${table}`).all()).results);

describe("accounts", () => {
  test("rejects a second initial owner and has no sign-up route", async () => {
    const second = { name: "Second", email: "second@example.com", password: PASSWORD };
    expect((await app.send("POST", "/team/owner", second)).body.error.code).toBe("has-owner");
    expect((await app.send("POST", "/auth/sign-up/email", second)).status).toBe(404);
    expect((await signIn(second.email)).status).toBe(401);
  });

  test("normalizes the email, and returns the same error for a wrong password and an unknown email", async () => {
    const response = await signIn(" Owner@Example.COM ");
    expect(response.body.user).toMatchObject({ email: "owner@example.com", role: "owner" });
    expect(response.headers.get("set-cookie")).toMatch(/Path=\/api; HttpOnly; SameSite=Strict/);
    expect((await signIn(owner.email, "wrong")).body).toEqual((await signIn("nobody@example.com")).body);
    expect(await dumpTable("credentials")).not.toContain(PASSWORD);
  });

  test("invalidates a copied session cookie on sign-out", async () => {
    const browser = createSessionClient(app, await signIn(owner.email));
    expect(await getReadStatus(browser)).toBe(200);
    await browser.send("DELETE", "/session");
    expect([await getReadStatus(browser), await getReadStatus(owner)]).toEqual([401, 200]);
  });

  test("rejects a cross-origin mutation with a session cookie (CSRF)", async () => {
    const headers = { cookie: owner.cookie, origin: "https://other.example" };
    const { body } = await app.send("POST", "/keys", { name: "A", scopes: ["read"] }, null, headers);
    expect(body.error.code).toBe("cross-site");
  });

  test("a password change requires the current password and revokes other sessions", async () => {
    const first = await joinTeam(app, "viewer", "changer");
    const second = createSessionClient(app, await signIn(first.email));
    const changePassword = (currentPassword: string) =>
      second.send("PUT", "/account/password", { currentPassword, newPassword: "another long password" });
    expect((await changePassword("wrong")).body.error.code).toBe("wrong-password");
    const cookie = (await changePassword(PASSWORD)).headers.get("set-cookie")!;
    expect((await app.send("GET", "/workflows", undefined, null, { cookie })).status).toBe(200);
    expect([await getReadStatus(first), (await signIn(first.email)).status]).toEqual([401, 401]);
    expect((await signIn(first.email, "another long password")).status).toBe(200);
  });

  test("retains a workflow's owner and a version's publisher after the member is deleted", async () => {
    expect((await app.ok("GET", `/workflows/${existingWorkflowId}`)).owner).toEqual({ id: owner.id, name: "owner" });
    const editor = await joinTeam(app, "editor", "author");
    const { id } = (await editor.send("POST", "/workflows", { name: "A", draft: createGreeterDocument() })).body;
    await editor.send("PATCH", `/workflows/${id}`, { enabled: true });
    await owner.send("POST", `/workflows/${id}/publish`);
    await owner.send("DELETE", `/team/members/${editor.id}`);
    expect(await getReadStatus(editor)).toBe(401);
    expect((await app.ok("GET", `/workflows/${id}`)).owner.name).toBe("author");
    const { items } = await app.ok("GET", `/workflows/${id}/versions`);
    expect(items.map((version: any) => version.publishedBy.name)).toEqual(["owner", "author"]);
  });

  test("does not load better-auth at startup", () => {
    const readBundleFile = (file: string) => readFileSync(resolvePackagePath("dist/worker", file), "utf8");
    const loaded = new Set(["index.js"]);
    for (const file of loaded) {
      for (const [, name] of readBundleFile(file).matchAll(/(?:from|import)\s*"\.\/([^"]+)"/g)) loaded.add(name!);
    }
    const authChunks = readdirSync(resolvePackagePath("dist/worker")).filter((file) =>
      readBundleFile(file).includes("BETTER_AUTH"),
    );
    expect(authChunks).not.toEqual([]);
    expect(authChunks.filter((file) => loaded.has(file))).toEqual([]);
  });
});

describe("invitations", () => {
  const createInvitation = async (name: string, inviter = owner) =>
    (await inviter.send("POST", "/team/invitations", { email: `${name}@example.com`, role: "owner" })).body;

  test("an invitation token is hashed, stays valid after a rejected password, and is single-use under concurrency", async () => {
    const { link } = await app.ok("POST", "/team/invitations", { email: "once@example.com", role: "viewer" });
    expect(await dumpTable("invitations")).not.toContain(getInvitationToken(link));
    expect((await acceptInvitation(link, "short")).body.error.message).toContain("at least 10");
    const responses = await Promise.all([acceptInvitation(link), acceptInvitation(link), acceptInvitation(link)]);
    expect(responses.map(({ status }) => status).sort()).toEqual([200, 404, 404]);
  });

  test("rejects an expired, revoked or replaced invitation", async () => {
    const [expired, withdrawn, replaced] = [
      await createInvitation("a"),
      await createInvitation("b"),
      await createInvitation("c"),
    ];
    await app.db.prepare("update invitations set expires_at = '2020' where id = ?").bind(expired.id).run();
    await app.ok("DELETE", `/team/invitations/${withdrawn.id}`);
    await createInvitation("c");
    for (const { link } of [expired, withdrawn, replaced])
      expect((await acceptInvitation(link)).body.error.code).toBe("dead-link");
  });

  test("a reset revokes the password and sessions, and its link sets a new password", async () => {
    const member = await joinTeam(app, "editor", "forgetful");
    const { link } = (await owner.send("POST", `/team/members/${member.id}/reset`)).body;
    expect([await getReadStatus(member), (await signIn(member.email)).status]).toEqual([401, 401]);
    expect((await acceptInvitation(link, "a brand new password")).body.user).toMatchObject({
      id: member.id,
      role: "editor",
    });
  });

  test("a reset revokes the invitations that the member created", async () => {
    const other = await joinTeam(app, "owner", "hijacked");
    const { link } = await createInvitation("accomplice", other);
    await owner.send("POST", `/team/members/${other.id}/reset`);
    expect((await acceptInvitation(link)).status).toBe(404);
    await owner.send("DELETE", `/team/members/${other.id}`);
  });

  test("demotion revokes invitations and restricts API keys, and deletion revokes the keys", async () => {
    const other = await joinTeam(app, "owner", "demoted");
    const { link } = await createInvitation("friend", other);
    const { key } = (await other.send("POST", "/keys", { name: "All", scopes: ["read", "manage"] })).body;
    const getStatuses = () =>
      Promise.all(
        ["/workflows", "/webhooks"].map(async (path) => (await app.send("GET", path, undefined, key)).status),
      );
    expect(await getStatuses()).toEqual([200, 200]);
    await owner.send("PATCH", `/team/members/${other.id}`, { role: "viewer" });
    expect([...(await getStatuses()), (await acceptInvitation(link)).status]).toEqual([200, 403, 404]);
    expect((await other.send("GET", "/keys")).status).toBe(403);
    await owner.send("DELETE", `/team/members/${other.id}`);
    expect(await getStatuses()).toEqual([401, 401]);
  });
});

test("redacts trigger secrets and chat share tokens for a viewer", async () => {
  const path = `/workflows/${await app.publish(buildAgentDocument([buildMergeNode("last")], [buildParallelEdge("start", "last")]))}`;
  const { secret } = await app.ok("PUT", `${path}/trigger`, {});
  const chat = `${path}/chats/${(await app.ok("POST", `${path}/chats`, {})).id}`;
  const { shareToken } = await app.ok("PUT", `${chat}/share`);
  const viewer = await joinTeam(app, "viewer", "onlooker");
  for (const routePath of [path, `${path}/trigger`, `${path}/chats`, chat]) {
    const { status, body } = await viewer.send("GET", routePath);
    expect([status, JSON.stringify(body)]).toEqual([200, expect.not.stringMatching(`${secret}|${shareToken}`)]);
  }
  expect((await owner.send("GET", chat)).body.shareToken).toBe(shareToken);
});

describe("keys", () => {
  test("an API key is returned once, is stored hashed, cannot sign in, and is rejected after revocation", async () => {
    const { id, key } = (await owner.send("POST", "/keys", { name: "Reports", scopes: ["read"] })).body;
    expect((await app.send("GET", "/workflows", undefined, key)).status).toBe(200);
    const { items } = await app.ok("GET", "/keys");
    expect(items[0]).toMatchObject({ name: "Reports", maker: { name: "owner" }, lastUsedOn: expect.any(String) });
    expect(JSON.stringify(items) + (await dumpTable("api_keys"))).not.toContain(key);
    expect((await app.send("POST", "/session", { token: key }, null)).status).toBe(401);
    await app.ok("DELETE", `/keys/${id}`);
    expect((await app.send("GET", "/workflows", undefined, key)).status).toBe(401);
  });
});

describe("authentication rate limits", () => {
  test("blocks only the offending IP for 10 minutes after 10 concurrent password failures", async () => {
    const attempts = await Promise.all(Array.from({ length: 13 }, (_, n) => signIn(owner.email, `${n}`, "192.0.2.2")));
    expect(attempts.filter(({ status }) => status === 401)).toHaveLength(10);
    const rateLimited = await signIn(owner.email, PASSWORD, "192.0.2.2");
    expect([rateLimited.status, rateLimited.headers.get("retry-after")]).toEqual([429, "600"]);
    expect((await signIn(owner.email)).status).toBe(200);
    expect(await dumpTable("attempts")).not.toMatch(/192\.0|example/);
    await app.cron(Date.now() + 600_000);
    expect((await signIn(owner.email, PASSWORD, "192.0.2.2")).status).toBe(200);
  });

  test("rejects a valid token after 20 failures, unless it was already verified from that IP", async () => {
    const getStatus = async (token: string) =>
      (await app.send("GET", "/workflows", undefined, token, buildIpHeaders("192.0.2.3"))).status;
    const { key } = await app.ok("POST", "/keys", { name: "Unused", scopes: ["read"] });
    expect(await getStatus(app.token)).toBe(200);
    for (let attempt = 0; attempt < 20; attempt++) expect(await getStatus(`invalid-${attempt}`)).toBe(401);
    expect([await getStatus("another"), await getStatus(key), await getStatus(app.token)]).toEqual([429, 429, 200]);
  });
});

test("rejects deleting or demoting the last owner, including under concurrent deletions", async () => {
  const path = `/team/members/${owner.id}`;
  expect((await owner.send("DELETE", path)).body.error.code).toBe("last-owner");
  expect((await app.send("PATCH", path, { role: "editor" })).body.error.code).toBe("last-owner");
  const other = await joinTeam(app, "owner", "rival");
  const responses = await Promise.all([app.send("DELETE", path), app.send("DELETE", `/team/members/${other.id}`)]);
  expect(responses.map(({ status }) => status).sort()).toEqual([204, 409]);
});
