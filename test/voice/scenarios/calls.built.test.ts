import { expect, test } from "vitest";
import { createElseEdge } from "../../support/edges.ts";
import { waitUntil } from "../../support/wait-until.ts";
import {
  buildBookingDocument,
  buildEndNode,
  buildGymDocument,
  buildQuestionNode,
  buildVoiceDocument,
  LONG_LINE,
} from "../call/documents.ts";
import { setUpCallFixture } from "../call/fixture.ts";

const fixture = setUpCallFixture();

/** Saves a call as a scenario, and asserts that running it reproduces the call's path and variables. */
async function saveAndReplayCall(caller: any) {
  const record = await fixture.waitForRecord(caller);
  const { scenario } = await fixture.app.ok("POST", `/calls/${record.id}/scenario`);
  const { results } = await fixture.app.ok("POST", `/workflows/${record.workflowId}/scenarios/run`, { detail: true });
  const [{ status, turns }] = results;
  expect([status, turns.flatMap(({ path }: any) => path)]).toEqual(["passed", record.path]);
  expect(turns.at(-1).variables).toEqual(record.variables);
  return scenario;
}

test("replays an early turn without a transition", async () => {
  const nodes = [
    buildQuestionNode("first", LONG_LINE, { wait: false }),
    buildQuestionNode("second", "May I charge you?"),
    buildEndNode("done"),
  ];
  const caller = await fixture.startPhoneCall(
    buildVoiceDocument(nodes, [createElseEdge("first", "second"), createElseEdge("second", "done")], {
      settings: { silence: { seconds: 60, reminders: 1 } },
    }),
  );
  await caller.waitForPlayingText("every day");
  await caller.interrupt("yes charge my card");
  await caller.waitForPlayedText("May I charge you?");
  await fixture.waitForRecord(caller, ({ transcript }) => transcript.length === 3);
  await caller.hangUp();
  expect(await saveAndReplayCall(caller)).toMatchObject({
    call: { channel: "phone" },
    turns: [{ text: "yes charge my card", early: true, expect: { path: [] } }],
    expect: { outcome: null },
  });
});

test("replays silence events to the outcome silence", async () => {
  const caller = await fixture.startPhoneCall(buildGymDocument({ silence: { seconds: 0.3, reminders: 1 } }));
  await caller.waitForHangup();
  expect(await saveAndReplayCall(caller)).toMatchObject({
    turns: [{ event: "silence" }, { event: "silence" }],
    expect: { outcome: "silence" },
  });
});

test("replays a request interrupted by a restart as outcome-unknown", async () => {
  const api = fixture.app.script({ until: () => false });
  const caller = await fixture.startPhoneCall(buildBookingDocument({ url: api.url, method: "POST" }));
  await caller.waitForPlayedText("How many seats?");
  await caller.say("seven");
  await waitUntil(() => api.requests.length);
  await fixture.app.abortDurableObject("CALL", fixture.getCallId(caller));
  await caller.waitForPlayedText("That failed with");
  await caller.hangUp();
  expect((await saveAndReplayCall(caller)).tools).toMatchObject({ book: [{ error: "outcome-unknown" }] });
  expect(api.requests).toHaveLength(1);
});
