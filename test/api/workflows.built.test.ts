import { Validator } from "@cfworker/json-schema";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type App, startApp } from "../support/app.ts";
import { createGreeterDocument } from "../support/samples.ts";

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const invalidDocument = { ...createGreeterDocument(), edges: [] };
const agentDocument = { format: 1, kind: "agent", nodes: [{ id: "start", type: "start" }] };

async function createWorkflow(draft: object = createGreeterDocument(), name = "Gym") {
  const workflow = await app.ok("POST", "/workflows", { name, draft });
  return { ...workflow, path: `/workflows/${workflow.id}` };
}

const getGreeting = (document: any) => document.nodes[0].firstMessage;

describe("drafts", () => {
  test("a new workflow is disabled, unshared and unpublished, and its edges have ids", async () => {
    expect(await createWorkflow()).toMatchObject({
      kind: "voice",
      revision: 1,
      enabled: false,
      publishedVersion: null,
      draftDiffers: true,
      sharing: { enabled: false },
      draft: { edges: [{ id: "e1" }] },
    });
  });

  test("accepts exactly one of several concurrent saves from the same revision", async () => {
    const { path, revision } = await createWorkflow();
    const responses = await Promise.all(
      ["a", "b", "c", "d"].map((name) =>
        app.send("PATCH", path, { revision, name, draft: createGreeterDocument(name) }),
      ),
    );
    expect(responses.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);
    expect(await app.ok("GET", path)).toEqual(responses.find(({ status }) => status === 200)!.body);
  });

  test("rejects a malformed document with the field path and the cause", async () => {
    const getErrorMessage = async (draft: object) =>
      (await app.send("POST", "/workflows", { name: "A", draft })).body.error.message;
    expect(
      await getErrorMessage({ ...createGreeterDocument(), nodes: [{ id: "a", type: "end", mesage: "" }] }),
    ).toMatch(/^draft\.nodes\[0\]: .*"mesage"/);
    expect(await getErrorMessage({ ...createGreeterDocument(), nodes: [{ id: "a", type: "finish" }] })).toMatch(
      /^draft\.nodes\[0\]\.type: .*'end'/,
    );
    expect(await getErrorMessage({ ...createGreeterDocument(), kind: "video" })).toMatch(/^draft\.kind: .*'voice'/);
  });

  test("rejects a document that exceeds the maximum nesting depth", async () => {
    const value = `${"[".repeat(20_000)}${"]".repeat(20_000)}`;
    const text = `{"format":1,"kind":"voice","nodes":[{"id":"a","type":"set","assign":[{"variable":"v","value":${value}}]}]}`;
    expect((await app.send("POST", "/validate", Buffer.from(text))).body.error.message).toContain(
      "nesting depth of 100",
    );
  });

  test("saves and publishes a document below the size limit, and responds with 413 above it", async () => {
    const { path } = await createWorkflow({
      ...createGreeterDocument(),
      notes: [{ id: "n", text: "é".repeat(780_000) }],
    });
    expect((await app.ok("POST", `${path}/publish`)).publishedVersion).toBe(1);
    const oversizedResponse = await app.send("PATCH", path, {
      draft: { ...createGreeterDocument(), notes: [{ id: "n", text: "é".repeat(790_000) }] },
    });
    expect([oversizedResponse.status, oversizedResponse.body.error.message]).toEqual([
      413,
      expect.stringContaining("1.5 MB"),
    ]);
  });

  test("rejects a change of draft.kind", async () => {
    expect((await app.send("PATCH", (await createWorkflow()).path, { draft: agentDocument })).status).toBe(400);
  });
});

describe("publishing", () => {
  test("rejects publishing or enabling a draft with validation errors, and saves no field of the request", async () => {
    const { path } = await createWorkflow(invalidDocument);
    const response = await app.send("POST", `${path}/publish`);
    expect(response.status).toBe(422);
    expect(response.body.error.issues).toContainEqual(expect.objectContaining({ code: "dead-end", nodeId: "ask" }));
    expect((await app.send("PATCH", path, { enabled: true, name: "Renamed" })).status).toBe(422);
    expect(await app.ok("GET", path)).toMatchObject({ name: "Gym", enabled: false, revision: 1 });
  });

  test("enabling publishes the draft only the first time", async () => {
    const { path } = await createWorkflow(invalidDocument);
    expect(await app.ok("PATCH", path, { enabled: true, draft: createGreeterDocument() })).toMatchObject({
      publishedVersion: 1,
      draftDiffers: false,
    });
    await app.ok("PATCH", path, { enabled: false, draft: invalidDocument });
    expect(await app.ok("PATCH", path, { enabled: true })).toMatchObject({ publishedVersion: 1, draftDiffers: true });
  });

  test("draftDiffers ignores node positions", async () => {
    const path = `/workflows/${await app.publish(createGreeterDocument())}`;
    const nodes = createGreeterDocument().nodes.map((node) => ({ ...node, position: { x: 1, y: 2 } }));
    expect((await app.ok("PATCH", path, { draft: { ...createGreeterDocument(), nodes } })).draftDiffers).toBe(false);
  });

  test("a rollback activates a version, preserves the draft, and does not reset version numbering", async () => {
    const path = `/workflows/${await app.publish(createGreeterDocument("One"))}`;
    await app.ok("PATCH", path, { draft: createGreeterDocument("Two") });
    await app.ok("POST", `${path}/publish`);
    const rolledBack = await app.ok("POST", `${path}/rollback`, { version: 1 });
    expect([rolledBack.publishedVersion, rolledBack.enabled, getGreeting(rolledBack.draft)]).toEqual([1, true, "Two"]);
    expect(getGreeting((await app.ok("GET", `${path}/versions/1`)).document)).toBe("One");
    expect((await app.send("POST", `${path}/rollback`, { version: 3 })).status).toBe(404);
    expect((await app.ok("POST", `${path}/publish`)).publishedVersion).toBe(3);
    expect(await app.ok("GET", `${path}/versions?limit=2`)).toMatchObject({
      items: [{ version: 3 }, { version: 2 }],
      cursor: "2",
    });
    expect(await app.ok("GET", `${path}/versions?cursor=2`)).toMatchObject({ items: [{ version: 1 }], cursor: null });
  });

  test("assigns distinct version numbers to concurrent publishes", async () => {
    const { path } = await createWorkflow();
    const published = await Promise.all([1, 2, 3, 4].map(() => app.ok("POST", `${path}/publish`)));
    expect(published.map(({ publishedVersion }) => publishedVersion).sort()).toEqual([1, 2, 3, 4]);
  });

  test("a publish that races a save never stores an unvalidated draft", async () => {
    const { path } = await createWorkflow();
    await app.ok("POST", `${path}/publish`);
    for (let round = 0; round < 10; round++) {
      await app.ok("PATCH", path, { draft: createGreeterDocument() });
      await Promise.all([app.send("POST", `${path}/publish`), app.ok("PATCH", path, { draft: invalidDocument })]);
    }
    for (const { version } of (await app.ok("GET", `${path}/versions`)).items) {
      expect((await app.ok("GET", `${path}/versions/${version}`)).document.edges).toHaveLength(1);
    }
  });

  test("rejects a publish from a stale revision", async () => {
    const { path, revision } = await createWorkflow();
    await app.ok("PATCH", path, { name: "Newer" });
    expect((await app.send("POST", `${path}/publish`, { revision })).status).toBe(409);
  });
});

describe("lists", () => {
  test("search ignores case and accents, and matches long strings and wildcards literally", async () => {
    const name = `Zürich CAFÉ 100%_ ${"long ".repeat(20)}end`;
    await createWorkflow(createGreeterDocument(), name);
    const searchNames = async (search: string) =>
      (await app.ok("GET", `/workflows?search=${encodeURIComponent(search)}`)).items.map((item: any) => item.name);
    for (const search of ["zurich café", "%_", name]) expect(await searchNames(search)).toEqual([name]);
  });

  test("pagination returns each workflow of a kind exactly once", async () => {
    const ids = (await Promise.all([1, 2, 3, 4, 5].map(() => createWorkflow(agentDocument)))).map(({ id }) => id);
    const listedIds: string[] = [];
    for (let cursor = ""; cursor !== null;) {
      const page = await app.ok("GET", `/workflows?kind=agent&limit=2&cursor=${cursor}`);
      listedIds.push(...page.items.map((item: any) => item.id));
      cursor = page.cursor;
    }
    expect(listedIds.sort()).toEqual(ids.sort());
  });

  test("every template validates against its JSON Schema and can be published", async () => {
    const { items } = await app.ok("GET", "/templates");
    expect(new Set(items.map((item: any) => item.kind))).toEqual(new Set(["voice", "agent"]));
    for (const { kind, document } of items) {
      const validator = new Validator(await app.ok("GET", `/schemas/${kind}`), { defaultDraft: "2020-12" });
      expect(validator.validate(document).errors).toEqual([]);
      expect(validator.validate({ ...document, nodes: [{}] }).valid).toBe(false);
      await app.publish(document);
    }
  });
});

describe("numbers", () => {
  test("normalizes a phone number to E.164, and reassigns it to another workflow", async () => {
    const [first, second] = [await createWorkflow(), await createWorkflow(createGreeterDocument(), "Second")];
    await app.ok("PUT", `/numbers/${encodeURIComponent("\u202a+1 (415) 555‑0123")}`, { workflowId: first.id });
    await app.ok("PUT", "/numbers/+14155550123", { workflowId: second.id, carrier: "telnyx" });
    expect((await app.ok("GET", "/numbers")).items).toMatchObject([
      { number: "+14155550123", workflowName: "Second", webhookUrl: `${app.origin}/api/phone/telnyx/voice` },
    ]);
    await app.ok("DELETE", "/numbers/+14155550123");
    expect((await app.ok("GET", "/numbers")).items).toEqual([]);
  });

  test("rejects a number without a country code or a voice workflow", async () => {
    const getAssignmentStatus = async (number: string, workflowId: string) =>
      (await app.send("PUT", `/numbers/${number}`, { workflowId })).status;
    expect(await getAssignmentStatus("4155550123", (await createWorkflow()).id)).toBe(400);
    expect(await getAssignmentStatus("+14155550123", (await createWorkflow(agentDocument)).id)).toBe(409);
    expect(await getAssignmentStatus("+14155550123", "missing")).toBe(404);
  });

  test("deleting a workflow deletes its versions and numbers", async () => {
    const id = await app.publish(createGreeterDocument());
    await app.ok("PUT", "/numbers/+442079460000", { workflowId: id });
    await app.ok("DELETE", `/workflows/${id}`);
    for (const path of ["", "/versions", "/versions/1"])
      expect((await app.send("GET", `/workflows/${id}${path}`)).status).toBe(404);
    expect((await app.send("DELETE", "/numbers/+442079460000")).status).toBe(404);
  });
});
