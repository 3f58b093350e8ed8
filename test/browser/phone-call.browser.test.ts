import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { waitUntil } from "../support/wait-until.ts";
import { setUpCallFixture } from "../voice/call/fixture.ts";
import { buildGymWorkflow, QUESTION } from "./gym.ts";
import { expectAccessible, launchBrowser, openStudio } from "./support.ts";

const fixture = setUpCallFixture();
let browser: Browser;

beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

test("dials an outbound call after a validation error, shows it live and syncs recording playback with the log", async () => {
  const { app, carriers } = fixture;
  const workflowId = await app.publish({ ...buildGymWorkflow(), settings: { recording: true } }, { name: "Gym" });
  await app.ok("PUT", "/numbers/+14155550100", { workflowId });
  const page = await openStudio(browser, app, "/calls");
  const clickButton = (name: string | RegExp) => page.getByRole("button", { name, exact: true }).click();
  await clickButton("Place a call");
  await page.getByLabel("Number to call").fill("0123");
  await page.getByLabel("branch").fill("riverside");
  await clickButton("Call");
  await page.getByRole("alert").getByText("is not a phone number").waitFor();
  await expectAccessible(page, "place-call");
  await page.getByLabel("Number to call").fill("+1 415 555 0123");
  await clickButton("Call");
  await page.getByRole("button", { name: "Hang up" }).waitFor();
  expect(carriers.outboundCalls).toMatchObject([{ fields: { To: "+14155550123", From: "+14155550100" } }]);

  const caller = (await waitUntil(() => carriers.outboundCalls[0]!)).answer({ speed: 1 });
  await caller.waitForPlayedText(QUESTION);
  await caller.say("forty two");
  await caller.waitForHangup();
  await page.getByLabel("Recording").waitFor();
  await clickButton(/At 42 you can join the riverside gym/);
  await page.waitForFunction(() => (globalThis as any).document.querySelector("audio").played.length > 0);
  expect(await page.evaluate(`document.querySelector("audio").played.start(0)`)).toBeGreaterThan(0);
  await page.evaluate(`Object.assign(document.querySelector("audio"), { currentTime: 0 }).pause()`);
  await page.locator("li[aria-current=true]").getByText(QUESTION).waitFor();
  expect(await page.getByRole("region", { name: "Variables" }).innerText()).toMatch(/age\s+unset/);
  await expectAccessible(page, "recording");
});
