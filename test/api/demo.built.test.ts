import { afterAll, expect, test } from "vitest";
import { buildVoiceTemplates } from "../../worker/voice/templates/catalog.ts";
import { startApp } from "../support/app.ts";

const app = await startApp();
afterAll(() => app.stop());

test("the demo calendar is unauthenticated, includes a demo notice, and rejects an invalid date or a booked slot", async () => {
  const { body } = await app.send("GET", "/demo/availability?date=2027-03-09&time=14:00", undefined, null);
  expect(body).toMatchObject({ demo: expect.stringContaining("demo"), available: false, alternatives: { length: 3 } });
  expect((await app.send("GET", "/demo/availability?date=2027-02-30&time=14:00", undefined, null)).status).toBe(400);
  expect((await app.send("POST", "/demo/bookings", { date: "2027-03-09", time: "14:00" }, null)).status).toBe(409);
});

test("the Appointment Booking template completes against the demo calendar without an API key", async () => {
  const { document } = buildVoiceTemplates(app.origin).find(({ id }) => id === "appointment-booking")!;
  const call = await app.dial(document, { now: "2027-03-08T15:00:00Z" });
  for (const utterance of ["Tuesday at two", "the last one", "Dana Reyes", "yes", "202 555 0123", "yes"])
    await call.say(utterance);
  expect(await call.say("yes")).toMatchObject({ outcome: "booked", variables: { time: "14:30", reference: "091430" } });
});
