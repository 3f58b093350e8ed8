import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type App, startApp } from "../../support/app.ts";
import { expectAccessible, getButton, launchBrowser } from "../support.ts";
import { getCard, getTextbox, openBuilder, openTab, waitForSave } from "./actions.ts";

let app: App;
let browser: Browser;
beforeAll(async () => {
  [app, browser] = await Promise.all([startApp(), launchBrowser()]);
});
afterAll(() => Promise.all([app.stop(), browser.close()]));

const buildDraft = (message: string) => ({
  format: 1,
  kind: "voice",
  start: "bye",
  nodes: [{ id: "bye", type: "end", message }],
});

async function editMessage(page: Page, message: string) {
  await getCard(page, "bye").click();
  await getTextbox(page, "Message").fill(message);
}

test("reports a failed save and restores the edit in a new tab", async () => {
  const { page, fetchDraft } = await openBuilder(browser, app, buildDraft("First"));
  await page.route("**/api/workflows/*", (route) =>
    route.request().method() === "PATCH" ? route.abort() : route.continue(),
  );
  await editMessage(page, "Second");
  await page.getByText("Your edits are not saved yet").waitFor();
  await getTextbox(page, "Message").fill("Third");
  const url = page.url();
  await Promise.all([page.waitForEvent("close"), page.close({ runBeforeUnload: true })]);
  expect((await fetchDraft()).nodes[0].message).toBe("First");

  const nextPage = await page.context().newPage();
  await nextPage.goto(url);
  await getCard(nextPage, "bye").getByText("Third").waitFor();
  await waitForSave(nextPage);
  expect((await fetchDraft()).nodes[0].message).toBe("Third");
});

test("saves an edit after reauthentication when the session has expired", async () => {
  const { page, fetchDraft } = await openBuilder(browser, app, buildDraft("First"));
  await page.context().clearCookies();
  await editMessage(page, "Second");
  await page.getByRole("dialog").locator("input").fill(app.token);
  await page.keyboard.press("Enter");
  await waitForSave(page);
  expect((await fetchDraft()).nodes[0].message).toBe("Second");
});

test("displays a conflicting save and overwrites it only on confirmation", async () => {
  const { page, id, fetchDraft } = await openBuilder(browser, app, buildDraft("First"));
  await app.ok("PATCH", `/workflows/${id}`, { draft: buildDraft("Theirs") });
  await editMessage(page, "Mine");
  await getButton(page, "Compare and choose").click();
  expect(await page.getByRole("deletion").allTextContents()).toEqual(["Theirs"]);
  expect(await page.getByRole("insertion").allTextContents()).toEqual(["Mine"]);
  expect((await fetchDraft()).nodes[0].message).toBe("Theirs");
  await expectAccessible(page, "builder-conflict");

  await getButton(page, "Overwrite with mine").click();
  await waitForSave(page);
  expect((await fetchDraft()).nodes[0].message).toBe("Mine");
});

test("retains invalid input in its field and saves only valid values", async () => {
  const { page, fetchDraft } = await openBuilder(browser, app, buildDraft("First"));
  await openTab(page, "Settings");
  await getTextbox(page, "Temperature").fill("7");
  await getTextbox(page, "Reminders").fill("1.5");
  await getTextbox(page, "Global Prompt").fill("Be brief, {{ na");
  await getTextbox(page, "Workflow name").fill("");
  await page.getByText("Enter a number from 0 to 2").waitFor();
  await waitForSave(page);
  expect((await fetchDraft()).settings).toEqual({ globalPrompt: "Be brief, {{ na" });
  await expectAccessible(page, "builder-settings");
});

test("compares two versions and rolls back without changing the draft", async () => {
  const { page, id, fetchDraft } = await openBuilder(browser, app, buildDraft("First"));
  await getButton(page, "Publish").click();
  await page.getByText("Live: v1").waitFor();
  await editMessage(page, "Second");
  await page.getByText("Draft differs from v1").waitFor();
  await getButton(page, "Publish").click();
  await page.getByText("Live: v2").waitFor();

  await getButton(page, "Versions").click();
  await page.getByRole("radio", { name: /Version 2/ }).click();
  await page.getByRole("deletion").getByText("First").waitFor();
  await expectAccessible(page, "builder-versions");
  await page.getByRole("radio", { name: /Version 1/ }).click();
  await getButton(page, "Roll back to version 1").click();
  await page.getByText("Draft differs from v1").waitFor();
  expect((await app.dial(id)).said).toEqual(["First"]);
  expect((await fetchDraft()).nodes[0].message).toBe("Second");
});
