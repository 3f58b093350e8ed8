import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type App, startApp } from "../../support/app.ts";
import { expectAccessible, getButton, launchBrowser, selectOption } from "../support.ts";
import { openBuilder, openTab } from "./actions.ts";

let app: App;
let browser: Browser;
beforeAll(async () => {
  [app, browser] = await Promise.all([startApp(), launchBrowser()]);
});
afterAll(() => Promise.all([app.stop(), browser.close()]));

test("saves cascade and fallback settings, and clears the voice when the provider changes", async () => {
  const { page, id } = await openBuilder(browser, app, { start: "bye", nodes: [{ id: "bye", type: "end" }] });
  const expectSpeech = () =>
    expect.poll(async () => (await app.ok("GET", `/workflows/${id}`)).speech, { timeout: 20_000 });
  const voice = page.getByRole("combobox", { name: "Voice", exact: true });
  await openTab(page, "Settings");
  await voice.fill("cedar");
  await expectSpeech().toEqual({ provider: "openai", voice: "cedar" });

  await selectOption(page, "Provider", "Cascade");
  await selectOption(page, "Speech-to-text", "Deepgram");
  await selectOption(page, "Text-to-speech", "Cartesia");
  await getButton(page, "Failover").click();
  await selectOption(page, "Second provider", "Gemini Live");
  await voice.last().fill("Puck");
  await expectSpeech().toEqual({
    provider: "cascade",
    recogniser: "deepgram",
    synthesiser: "cartesia",
    fallback: { provider: "gemini", voice: "Puck" },
  });
  await expectAccessible(page, "speech");
});

test("saves STT, keyword and endpointing settings across providers, and omits invalid values", async () => {
  const { page, id } = await openBuilder(browser, app, { start: "bye", nodes: [{ id: "bye", type: "end" }] });
  const expectSpeech = () =>
    expect.poll(async () => (await app.ok("GET", `/workflows/${id}`)).speech, { timeout: 20_000 });
  const keywords = page.getByRole("textbox", { name: "Keywords" });
  const minimumPause = page.getByLabel("Minimum pause (ms)");
  await openTab(page, "Settings");
  expect(await minimumPause.getAttribute("placeholder")).toBe("Automatic");
  await selectOption(page, "Speech-to-text", "OpenAI");
  await keywords.fill("Acme Dental");
  await keywords.press("Enter");
  await keywords.fill("x".repeat(51));
  await page.getByText("A keyword has at most 50 characters.").waitFor();
  await minimumPause.fill("600");
  await page.getByLabel("Longest pause (ms)").fill("5000");
  const expected = { recogniser: "openai", keywords: ["Acme Dental"], patienceMs: 600, maxEndpointingDelayMs: 5000 };
  await expectSpeech().toEqual(expected);

  await selectOption(page, "Provider", "Gemini Live");
  await expectSpeech().toEqual({ ...expected, provider: "gemini" });
});
