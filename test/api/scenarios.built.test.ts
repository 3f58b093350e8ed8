import { afterAll, expect, test } from "vitest";
import { startModels } from "../mocks/models/server.ts";
import { startApp } from "../support/app.ts";
import { createElseEdge } from "../support/edges.ts";
import { waitUntil } from "../support/wait-until.ts";
import {
  buildEndNode,
  buildGeneratedNode,
  buildGymDocument,
  buildQuestionNode,
  buildVoiceDocument,
} from "../voice/call/documents.ts";
import { buildBookingScenario, buildClinicDocument, cloneAndEdit, NOW } from "../voice/scenarios/clinic.ts";

const models = await startModels();
const { CUSTOM_MODEL_KEY, CUSTOM_MODEL_URL } = models.settings;
const app = await startApp({ CUSTOM_MODEL_KEY, CUSTOM_MODEL_URL });
afterAll(() => Promise.all([app.stop(), models.close()]));

const runScenarios = (id: string, body?: object) => app.ok("POST", `/workflows/${id}/scenarios/run`, body);
const setDirectorModel = (document: object, model: string) => ({ ...document, settings: { director: { model } } });

test("scenarios are added, changed, run against the draft or a version, and deleted", async () => {
  const id = await app.publish(buildClinicDocument());
  const path = `/workflows/${id}/scenarios`;
  const { id: scenarioId } = await app.ok("POST", path, buildBookingScenario());
  await app.ok("PUT", `${path}/${scenarioId}`, { scenario: buildBookingScenario({ name: "Renamed" }), revision: 1 });
  expect(
    (await app.send("PUT", `${path}/${scenarioId}`, { scenario: buildBookingScenario(), revision: 1 })).status,
  ).toBe(409);
  expect((await app.ok("GET", path)).items).toEqual([
    { id: scenarioId, revision: 2, scenario: buildBookingScenario({ name: "Renamed" }) },
  ]);
  await app.ok("PATCH", `/workflows/${id}`, {
    draft: cloneAndEdit(buildClinicDocument(), ({ edges }) => (edges[2].to = "sorry")),
  });
  expect(await runScenarios(id)).toMatchObject({
    failed: 1,
    results: [{ id: scenarioId, differences: [{ turn: 2, edgeId: "found" }] }],
  });
  expect(await runScenarios(id, { version: 1 })).toMatchObject({ passed: 1 });
  expect(
    (await app.send("DELETE", `/workflows/${await app.publish(buildClinicDocument())}/scenarios/${scenarioId}`)).status,
  ).toBe(404);
  await app.ok("DELETE", `${path}/${scenarioId}`);
  expect((await runScenarios(id)).results).toEqual([]);
});

test("replaces all scenarios in order, and changes nothing if one is invalid", async () => {
  const path = `/workflows/${await app.publish(buildClinicDocument())}/scenarios`;
  const scenarios = Array.from({ length: 5 }, (_, index) =>
    buildBookingScenario({ name: `'${index}`, description: "é".repeat(150_000) }),
  );
  await app.ok("PUT", path, { scenarios });
  const unknownFieldResponse = await app.send("PUT", path, { scenarios: [buildBookingScenario({ expects: {} })] });
  const oversizedResponse = await app.send("POST", path, buildBookingScenario({ description: "x".repeat(600_000) }));
  expect([unknownFieldResponse.body.error.message, oversizedResponse.status]).toEqual([
    expect.stringContaining("expects"),
    413,
  ]);
  expect((await app.ok("GET", path)).items.map(({ scenario }: any) => scenario)).toEqual(scenarios);
});

test("records a call's inputs, clock, decisions and responses, and replays them without outbound requests", async () => {
  const api = app.script({ json: { slots: ["09:30"] } });
  const director = models.script({ text: '{"edge":"wants"}' });
  const id = await app.publish(setDirectorModel(buildClinicDocument(api.url), director.model));
  const call = await app.dial(id, { now: NOW, variables: { name: "Sam" } });
  await call.say("my tooth has been killing me");
  await call.say("tomorrow");
  expect((await app.ok("POST", `/calls/${call.callId}/scenario`)).scenario).toMatchObject({
    name: "my tooth has been killing me (booked)",
    variables: { name: "Sam" },
    turns: [{ answers: [{ edgeId: "wants" }] }, { expect: { said: ["Booked for 2027-03-09 at 09:30."] } }],
  });
  expect([(await runScenarios(id)).passed, api.requests.length, director.requests.length]).toEqual([1, 1, 1]);
  expect([(await runScenarios(id, { live: true })).passed, api.requests.length, director.requests.length]).toEqual([
    1, 1, 2,
  ]);
});

test("replays a model's tool call until the node's tools change", async () => {
  const api = app.script({ json: { state: "shipped" } });
  const replyModel = models.script({ text: "Hello." }, { text: "Checking.", calls: [["track", { order: "A1" }]] });
  const tool = {
    type: "http",
    name: "track",
    request: { url: `${api.url}?o={{args.order}}` },
    map: { state: "state" },
  };
  const document = buildVoiceDocument(
    [buildGeneratedNode("help", "Hello.", { tools: ["track"] }), buildEndNode("done", "It has {{state}}.")],
    [{ from: "help", to: "done", type: "equation", condition: "{{state}} exists" }],
    { tools: [tool, { ...tool, name: "refund" }], variables: [{ name: "state", type: "string" }] },
  );
  const id = await app.publish(document, { speech: { textModel: replyModel.model } });
  const call = await app.dial(id);
  expect((await call.say("where is A1")).outcome).toBe("done");
  await app.ok("POST", `/calls/${call.callId}/scenario`);
  expect([(await runScenarios(id)).passed, api.requests.length]).toEqual([1, 1]);
  await app.ok("PATCH", `/workflows/${id}`, {
    draft: cloneAndEdit(document, ({ nodes }) => nodes[0].tools.push("refund")),
  });
  expect((await runScenarios(id)).results[0].differences[0].message).toContain('The tools of node "help" have changed');
});

test("rejects saving a call with a redacted turn or an unrecorded response", async () => {
  const variables = [{ name: "pin", type: "integer", sensitive: true }];
  const sensitiveCall = await app.dial(
    buildVoiceDocument(
      [buildQuestionNode("ask", "PIN?", { require: ["pin"] }), buildEndNode("done")],
      [createElseEdge("ask", "done")],
      { variables },
    ),
  );
  await sensitiveCall.say("4321");
  const largeResponseCall = await app.dial(
    buildClinicDocument(app.script({ json: { slots: ["09:30"], padding: "x".repeat(200_000) } }).url),
  );
  await largeResponseCall.say("an appointment");
  await largeResponseCall.say("tomorrow");
  const getSaveError = async ({ callId }: any) => (await app.send("POST", `/calls/${callId}/scenario`)).body.error;
  expect(await getSaveError(sensitiveCall)).toEqual({
    code: "not-replayable",
    message: expect.stringContaining("Turn 1 contained a sensitive"),
  });
  expect((await getSaveError(largeResponseCall)).message).toContain("The response of look in turn 2");
});

test("replay reports the calls that diverge, and excludes draft calls", async () => {
  const id = await app.publish(buildGymDocument());
  for (const age of ["12", "19", "40"]) await (await app.dial(id)).say(age);
  await (await app.dial(id, { draft: true })).say("20");
  await waitUntil(async () => (await app.ok("GET", `/calls?workflowId=${id}`)).items.length === 4);
  const draft = cloneAndEdit(buildGymDocument(), ({ nodes, edges }) => {
    edges[0].condition = "{{age}} >= 21";
    nodes[1].message = "Welcome.";
  });
  await app.ok("PATCH", `/workflows/${id}`, { draft });
  expect((await app.ok("POST", `/workflows/${id}/replay`)).calls).toMatchObject([
    { verdict: "reworded", words: "40" },
    { verdict: "different", words: "19", difference: { turn: 1, nodeId: "ask", edgeId: "e2", expectedEdgeId: "e1" } },
    { verdict: "same" },
  ]);
});

test("a simulation uses mocked tools and produces a passing scenario", async () => {
  const api = app.script();
  const caller = models.script({ text: "an appointment" }, { text: "tomorrow" });
  const id = await app.publish(setDirectorModel(buildClinicDocument(api.url), caller.model));
  const request = {
    persona: "A patient in a hurry",
    goal: "Book for tomorrow",
    now: NOW,
    tools: buildBookingScenario().tools,
  };
  const { stopped, scenario } = await app.ok("POST", `/workflows/${id}/simulate`, request);
  expect([stopped, scenario.expect.outcome, api.requests]).toEqual(["ended", "booked", []]);
  expect(JSON.stringify(caller.requests[1].messages)).toMatch(/in a hurry.*Book for tomorrow.*Which day/);
  await app.ok("POST", `/workflows/${id}/scenarios`, scenario);
  expect((await runScenarios(id)).passed).toBe(1);
});

test.each([
  ["turn-limit", [{ text: "an appointment" }, { text: "price" }, { text: '{"values":{}}' }], 2],
  ["hung-up", [{ text: "[hangs up]" }], 0],
  ["unsettled", [{ text: "an appointment" }, { text: "tomorrow" }], 2],
  ["unsettled", [{ status: 401 }], 0],
])("a simulation stops with reason %s and retains its turns", async (stopped, script, turns) => {
  const id = await app.publish(setDirectorModel(buildClinicDocument(), models.script(...script).model));
  const simulation = await app.ok("POST", `/workflows/${id}/simulate`, {
    persona: "A patient",
    goal: "Book",
    maxTurns: 2,
  });
  expect([simulation.stopped, simulation.scenario.turns.length]).toEqual([stopped, turns]);
});

test("a simulation without a model reports the missing environment variable", async () => {
  const { body } = await app.send("POST", `/workflows/${await app.publish(buildClinicDocument())}/simulate`, {
    persona: "A",
    goal: "B",
  });
  expect(body.error).toEqual({ code: "needs-model", message: expect.stringContaining("OPENAI_API_KEY") });
});
