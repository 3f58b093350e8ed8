import { afterAll, beforeAll, expect, test } from "vitest";
import { synthesizeClip } from "../../../mocks/audio/clips.ts";
import { generateCough } from "../../../mocks/audio/noise.ts";
import { startTwilioCall, TWILIO_SETTINGS } from "../../../mocks/callers/twilio.ts";
import { type CascadeMock, startCascade } from "../../../mocks/cascade/server.ts";
import { LATENCY_PRESETS } from "../../../mocks/latency.ts";
import { type App, startApp } from "../../../support/app.ts";
import { waitUntil } from "../../../support/wait-until.ts";
import { filterEvents } from "../../call/fixture.ts";

const NUMBER = "+14155550100";
/** The weekday to book. The demo calendar's slot is available on any weekday at least two days ahead. */
const DAY = [2, 3, 4].includes(new Date().getUTCDay()) ? "Monday" : "Thursday";

/** The call runs this many times faster than real time, and so do the providers. */
const SPEED = 3;
const scaleDelays = (delays: object) =>
  Object.fromEntries(Object.entries(delays).map(([name, ms]) => [name, ms / SPEED]));

let cascade: CascadeMock;
let app: App;

beforeAll(async () => {
  cascade = await startCascade({
    delays: scaleDelays(LATENCY_PRESETS.typical),
    voiceDelays: scaleDelays({ firstAudio: 250 }),
    speaking: "natural",
  });
  const { WORKERS_AI_BASE_URL: baseUrl, WORKERS_AI_API_KEY: key } = cascade.settings;
  app = await startApp(TWILIO_SETTINGS, undefined, { workersAi: { baseUrl, key } });
});
afterAll(() => Promise.all([app.stop(), cascade.stop()]));

test("books through the AI binding despite a phone number in three groups, a cough and an early backchannel", async () => {
  const { items } = await app.ok("GET", "/templates");
  const { document } = items.find(({ id }: any) => id === "appointment-booking");
  await app.ok("PUT", `/numbers/${NUMBER}`, { workflowId: await app.publish(document) });
  await synthesizeClip("uh huh");
  const caller = startTwilioCall({
    url: `${app.origin}/api/phone/twilio/voice`,
    to: NUMBER,
    from: "anonymous",
    speed: SPEED,
  });
  const getRecord = () => app.ok("GET", `/calls/${caller.streams[0]!.url.split("/").at(-2)}`);

  await caller.waitForPlayedText("What day and time would suit you?");
  await caller.say(`${DAY} at three p m`);
  await caller.waitForPlayedText("What name should I put it under?");
  await caller.say("Robin Example");
  await caller.waitForPlayedText("Is that right?");
  await caller.say("yes");
  await caller.waitForPlayedText("phone number");
  const lineCount = caller.playedLines.length;
  await caller.say(["it's four one five", 1_100, "five five five", 1_600, "two six seven one"]);
  expect(caller.playedLines).toHaveLength(lineCount);
  await caller.waitForPlayedText("Is that right?");
  await caller.say("yes");

  await caller.waitForPlayingText(DAY);
  await caller.play(generateCough());
  await caller.waitForPlayingText("3 PM");
  await caller.say("uh huh");
  // A slow server pauses the line after the caller has played all of it, so only the record shows that it has ended.
  await waitUntil(async () => (await getRecord()).transcript.at(-1).text.endsWith("Shall I book it?"));
  expect(filterEvents(await getRecord(), "tool").map(({ name }) => name)).toEqual(["check_availability"]);
  await caller.say("yes please");
  await caller.waitForHangup();

  const record = await waitUntil(() => getRecord().then((currentRecord) => currentRecord.outcome && currentRecord));
  expect(record).toMatchObject({
    outcome: "booked",
    variables: { caller_name: "Robin Example", phone: "+14155552671" },
  });
  expect(filterEvents(record, "caller").map(({ text }) => text)).toEqual([
    `${DAY} at three p m`,
    "Robin Example",
    "yes",
    "it's four one five five five five two six seven one",
    "yes",
    "yes please",
  ]);
  expect(filterEvents(record, "false-interruption").map(({ reason }) => reason)).toContain("backchannel");
  expect(filterEvents(record, "tool").map(({ name }) => name)).toEqual(["check_availability", "book_appointment"]);
  // The only notice is for the withheld caller id, which is why the workflow asks for a number.
  expect(filterEvents(record, "notice")).toMatchObject([{ nodeId: "caller_id" }]);
  expect(cascade.getProtocolErrors()).toEqual([]);
}, 120_000);
