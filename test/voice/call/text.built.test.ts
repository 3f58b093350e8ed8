import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createElseEdge } from "../../support/edges.ts";
import { waitUntil } from "../../support/wait-until.ts";
import {
  buildBookingDocument,
  buildEndNode,
  buildGeneratedNode,
  buildGymDocument,
  buildPromptEdge,
  buildQuestionNode,
  buildVoiceDocument,
} from "./documents.ts";
import { filterEvents, setUpCallFixture } from "./fixture.ts";

const fixture = setUpCallFixture();

test("generates replies with the LLM and selects the edge with the Director's model", async () => {
  fixture.openai.registerIntent("it will not switch on", { matches: "fault" });
  const call = await fixture.app.dial(
    buildVoiceDocument(
      [buildGeneratedNode("menu", "How can I help?"), buildGeneratedNode("fix", "Try the plug."), buildEndNode("done")],
      [buildPromptEdge("menu", "Has a fault", "fix"), createElseEdge("fix", "done")],
    ),
  );
  expect(call.said).toEqual(["How can I help?"]);
  expect(await call.say("it will not switch on")).toMatchObject({
    path: ["fix"],
    said: ["Try the plug."],
    director: "model",
  });
});

test("ends the call with the error message when the LLM fails repeatedly", async () => {
  fixture.openai.faults.inject("refuse-chat", Infinity);
  const call = await fixture.app.dial(
    buildVoiceDocument([buildGeneratedNode("menu", "Hello."), buildEndNode("done")], [createElseEdge("menu", "done")]),
  );
  expect(call).toMatchObject({ outcome: "error", said: [expect.stringContaining("something went wrong")] });
  expect(call.notices.join()).toContain("responded with status 503");
});

test("processes concurrent turns in order and responds with 409 after the call ends", async () => {
  let isBlocked = true;
  const api = fixture.app.script({ until: () => !isBlocked });
  const call = await fixture.app.dial(buildBookingDocument({ url: api.url }));
  const firstTurn = call.say("four");
  await waitUntil(() => api.requests.length);
  const queuedTurns = [1, 2].map(() => fixture.app.send("POST", `/calls/${call.callId}/turns`, { text: "no" }));
  isBlocked = false;
  expect((await firstTurn).said).toEqual(["Booked for 4. Anything else?"]);
  expect((await Promise.all(queuedTurns)).map(({ status }) => status).sort()).toEqual([200, 409]);
});

test("awaits a background request before writing the record, but not before responding to the turn", async () => {
  let isBlocked = true;
  const webhook = fixture.app.script({ until: () => !isBlocked, status: 202 });
  const webhookNode = { id: "send", type: "request", request: { url: webhook.url, body: {} }, wait: false };
  const call = await fixture.app.dial(
    buildVoiceDocument([webhookNode, buildEndNode("done")], [createElseEdge("send", "done")]),
  );
  expect(call.ended).toBe(true);
  isBlocked = false;
  await waitUntil(() => fixture.app.db.prepare("select id from calls where id = ?").bind(call.callId).first());
  expect(filterEvents(await fixture.waitForRecord(call.callId), "tool")).toMatchObject([{ status: 202 }]);
});

test("resumes after a restart between turns when the variables exceed the storage value limit", async () => {
  const api = fixture.app.script({ json: { list: ["é".repeat(450_000)] } });
  const names = ["a", "b", "c", "d", "e"];
  const document = buildGymDocument();
  const call = await fixture.app.dial({
    ...document,
    start: "load",
    variables: [{ name: "age", type: "integer" }, ...names.map((name) => ({ name, type: "json" }))],
    nodes: [
      ...document.nodes,
      {
        id: "load",
        type: "request",
        request: { url: api.url },
        map: Object.fromEntries(names.map((name) => [name, "list"])),
      },
    ],
    edges: [...document.edges, createElseEdge("load", "ask")],
  });
  await fixture.app.abortDurableObject("CALL", call.callId);
  const turn = await call.say("thirty");
  expect([turn.outcome, turn.variables.e[0].length]).toEqual(["adult", 450_000]);
});

test("ends an abandoned call at maxMinutes and writes its record", async () => {
  const call = await fixture.app.dial(buildGymDocument({ maxMinutes: 0.01 }));
  await fixture.app.abortDurableObject("CALL", call.callId);
  await waitUntil(() => fixture.app.db.prepare("select id from calls where id = ?").bind(call.callId).first());
  expect((await fixture.waitForRecord(call.callId)).outcome).toBe("abandoned");
});

test("rejects invalid turns with a specific error and leaves the call usable", async () => {
  const call = await fixture.app.dial(buildGymDocument());
  const getTurnError = async (body: object, id = call.callId) => {
    const { status, body: responseBody } = await fixture.app.send("POST", `/calls/${id}/turns`, body);
    return `${status} ${responseBody.error.message}`;
  };
  expect(await getTurnError({})).toBe("400 The request requires exactly one of text and digits.");
  expect(await getTurnError({ digits: "12a" })).toMatch(/^400 digits: /);
  expect(await getTurnError({ text: "x".repeat(4001) })).toBe(
    "413 text has 4001 characters; the maximum is 4000 characters.",
  );
  expect(await getTurnError({ text: "hello" }, "nobody")).toBe('404 The call "nobody" was not found.');
  expect((await call.say("thirty")).outcome).toBe("adult");
});

test("never writes a sensitive value in plaintext to the record or to disk", async () => {
  const api = fixture.app.script({ json: { echo: "card 4242 4242 9917 5308" } });
  const call = await fixture.app.dial(
    buildVoiceDocument(
      [
        { id: "card", type: "collector", variable: "card", firstMessage: "Your card?" },
        { id: "pay", type: "request", request: { url: api.url, body: { card: "{{ card }}" } } },
        buildQuestionNode("more", "Anything else?"),
        buildEndNode("done"),
      ],
      [createElseEdge("card", "pay"), createElseEdge("pay", "more"), createElseEdge("more", "done")],
      { variables: [{ name: "card", type: "digits", sensitive: true }] },
    ),
  );
  const readStoredData = () =>
    readdirSync(fixture.app.data, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
      .join();
  await call.say("4242 4242 9917 5308");
  await call.say("yes");
  await fixture.app.abortDurableObject("CALL", call.callId);
  expect(readStoredData()).not.toMatch(/9917 ?5308/);
  await call.say("did you get 4242-4242-9917-5308");
  await waitUntil(() => fixture.app.db.prepare("select id from calls where id = ?").bind(call.callId).first());
  const record = await fixture.waitForRecord(call.callId);
  expect(api.requests[0]!.body).toEqual({ card: "4242424299175308" });
  expect(`${JSON.stringify(record)}${readStoredData()}`).not.toMatch(/9917.?5308/);
  expect(record.replayable).toBe(false);
});
