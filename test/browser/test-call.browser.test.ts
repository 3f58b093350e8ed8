import type { Browser, BrowserContextOptions } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type App, startApp } from "../support/app.ts";
import { buildGymWorkflow, PRICE, QUESTION } from "./gym.ts";
import { clickButton, expectAccessible, launchBrowser, openStudio } from "./support.ts";

let app: App;
let browser: Browser;

beforeAll(async () => {
  [app, browser] = await Promise.all([startApp(), launchBrowser()]);
});
afterAll(() => Promise.all([browser.close(), app.stop()]));

async function openPanel(id: string, buttonName = "Test call", options?: BrowserContextOptions) {
  const page = await openStudio(browser, app, `/workflows/${id}`, options);
  await clickButton(page, buttonName);
  const panel = page.getByRole("region", { name: "Test call" });
  const waitForText = (text: string | RegExp) => panel.getByText(text).first().waitFor();
  async function sendMessage(text: string) {
    await panel.getByLabel("Message").fill(text);
    await page.keyboard.press("Enter");
  }
  return { page, panel, waitForText, sendMessage };
}

test("a text call displays variables, cooldowns and each turn's routing decision", async () => {
  const { page, panel, waitForText, sendMessage } = await openPanel(
    await app.publish(buildGymWorkflow(), { name: "Gym" }),
  );
  await waitForText("Version 1");
  await panel.getByLabel("branch").fill("riverside");
  await expectAccessible(page, "test-call-idle");
  await clickButton(page, "Call by typing");
  await waitForText(QUESTION);
  await sendMessage("<b>hello</b> {{branch}}");
  await waitForText("<b>hello</b> {{branch}}");
  await waitForText("Stayed at Ask the age: needs age");
  await sendMessage("What is the price?");
  await waitForText(PRICE);
  await waitForText("cooling for 2 turns");
  await sendMessage("forty two");
  await waitForText("At 42 you can join the riverside gym.");
  await panel.getByText("Went to Welcome").click();
  expect(await panel.getByRole("log").locator("details[open]").innerText()).toMatch(
    /by rules.*\{\{age\}\} >= 18.*age = 42.*taken.*Replied in/s,
  );
  expect(await panel.getByRole("region", { name: "Variables" }).innerText()).toMatch(/age\s+42/);
  await waitForText("qualified");
  await expectAccessible(page, "test-call");
});

test("a voice call without an API key uses browser STT and TTS and displays a notice", async () => {
  const { page, waitForText } = await openPanel(await app.publish(buildGymWorkflow()));
  // Headless Chromium has no recognition service.
  await page.evaluate(`window.SpeechRecognition = class {
    start() { window.listening = this; }
    abort() { window.listening = undefined; }
  }`);
  await clickButton(page, "Call by voice");
  await waitForText("may send audio to the browser's vendor");
  await waitForText(QUESTION);
  await page.waitForFunction(() => (globalThis as any).listening);
  await expectAccessible(page, "test-call-voice");
  await page.evaluate(`listening.onresult({ results: [[{ transcript: "I am twelve" }]] })`);
  await waitForText("Please call back with a parent.");
  await waitForText("too-young");
  await page.waitForFunction(() => !(globalThis as any).listening);
});

test("an unpublished draft accepts DTMF input, and the Behavior prompt reports its missing API key", async () => {
  const { id } = await app.ok("POST", "/workflows", { name: "Unpublished", draft: buildGymWorkflow() });
  const { page, waitForText } = await openPanel(id);
  await clickButton(page, "Call the draft instead");
  await waitForText("Try the draft");
  await clickButton(page, "Test call");
  await waitForText("Call the Behavior prompt");
  await clickButton(page, "Call by typing");
  await waitForText(/OPENAI_API_KEY/);
  await expectAccessible(page, "test-call-notice");

  await clickButton(page, "Try draft");
  await waitForText("Try the draft");
  await clickButton(page, "Call by typing");
  await clickButton(page, "Keypad");
  for (const key of "35#") await clickButton(page, key);
  await waitForText("At 35 you can join the town gym.");
});
