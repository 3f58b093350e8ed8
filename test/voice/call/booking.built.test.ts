import { expect, test } from "vitest";
import { synthesizeClip } from "../../mocks/audio/clips.ts";
import { waitUntil } from "../../support/wait-until.ts";
import { filterEvents, setUpCallFixture } from "./fixture.ts";

const fixture = setUpCallFixture();

test("books an appointment over a signed Twilio call with synthesized speech, a barge-in, a global and an API request", async () => {
  const { items } = await fixture.app.ok("GET", "/templates");
  const { document } = items.find(({ id }: any) => id === "appointment-booking");
  fixture.openai.llm.handler = ({ forcedTool }) => {
    const slot = forcedTool?.parameters.properties.values?.properties.slot?.enum[0];
    const decision = { heard: "the first one", values: { slot }, edge: null, globals: [] };
    return slot && { calls: [{ name: "decide", arguments: decision }] };
  };
  fixture.openai.registerIntent("my name is Robin Example", { values: { caller_name: "Robin Example" } });
  await synthesizeClip("the first one");
  const caller = await fixture.startPhoneCall(document, { speed: 3 });

  await caller.waitForPlayedText("What day and time would suit you?");
  await caller.say("that sounds expensive");
  await caller.waitForPlayedText("ninety dollars");
  await caller.waitForPlayedText();
  await caller.say("next Tuesday at two p m");
  await caller.waitForPlayingText(/I have 1.*,/);
  await caller.interrupt("the first one");
  await caller.waitForPlayedText("What name should I put it under?");
  await caller.say("my name is Robin Example");
  await caller.waitForPlayedText("Robin Example");
  await caller.say("yes");
  await caller.waitForPlayedText("Shall I book it?");
  await caller.say("yes please");
  await caller.waitForHangup();

  expect(caller.clearCount).toBe(1);
  expect(caller.playedLines.at(-1)).toMatchObject({
    text: expect.stringMatching(/^You're booked.*Goodbye\.$/),
    complete: true,
  });
  const record = await fixture.waitForRecord(caller);
  expect(record.variables).toMatchObject({ caller_name: "Robin Example", phone: "+14155550123" });
  expect(filterEvents(record, "entered").map(({ via }) => via)).toContain("global");
  expect(filterEvents(record, "tool").map(({ name, ok }) => [name, ok])).toEqual([
    ["check_availability", true],
    ["book_appointment", true],
  ]);
  const row = await waitUntil(() => fixture.app.db.prepare("select * from calls where id = ?").bind(record.id).first());
  expect(row).toMatchObject({ outcome: "booked", channel: "phone" });
}, 60_000);
