import type { Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import { startModels } from "../mocks/models/server.ts";
import { startApp } from "../support/app.ts";
import { waitUntil } from "../support/wait-until.ts";
import { buildClinicDocument, cloneAndEdit } from "../voice/scenarios/clinic.ts";
import { getCard, getTextbox, openTab } from "./builder/actions.ts";
import { buildGymWorkflow, QUESTION } from "./gym.ts";
import { expectAccessible, getButton, launchBrowser, openStudio, selectOption, waitForToast } from "./support.ts";

const models = await startModels();
const { CUSTOM_MODEL_KEY, CUSTOM_MODEL_URL } = models.settings;
const [app, browser] = await Promise.all([startApp({ CUSTOM_MODEL_KEY, CUSTOM_MODEL_URL }), launchBrowser()]);
afterAll(() => Promise.all([browser.close(), app.stop(), models.close()]));

const waitForResultText = (page: Page, text: string) =>
  page.getByRole("status", { name: "Results" }).getByText(text).waitFor();

test("saves a test call as a scenario and highlights its failure on the canvas after an edge changes", async () => {
  const page = await openStudio(browser, app, `/workflows/${await app.publish(buildGymWorkflow(), { name: "Gym" })}`);
  await getButton(page, "Test call").click();
  await getButton(page, "Call by typing").click();
  await page.getByRole("log").getByText(QUESTION).waitFor();
  await page.getByLabel("Message").fill("forty two");
  await page.keyboard.press("Enter");
  await getButton(page, "Save as scenario").click();
  await getButton(page, "Saved as scenario").waitFor();
  await expectAccessible(page, "scenario-saved");
  await getButton(page, "Close the test call").click();
  await openTab(page, "Tests");
  await waitForResultText(page, "1 passed");
  await page.locator('.canvas-card[data-tone="uncovered"]').getByText("Too young").waitFor();

  await page.locator(".canvas-edge-label").getByText(/18/).click();
  await page.getByRole("textbox", { name: /value/i }).fill("50");
  await openTab(page, "Tests");
  await waitForResultText(page, "1 failed");
  await getCard(page, "Ask the age").getByText("1 failing").waitFor();
  expect(await page.locator('.canvas-edge[data-tone="failed"]').textContent()).toMatch(/else.*taken|taken.*else/i);
  expect(await page.getByRole("list", { name: "Scenarios" }).innerText()).toMatch(
    /Turn 1.*expected a transition to “Welcome”; actual: a transition to “Too young”/s,
  );
  await expectAccessible(page, "tests-failing");

  await page.getByRole("button", { name: /^Edit forty two/ }).click();
  await page
    .getByRole("region", { name: "Turn 1" })
    .getByRole("button", { name: /expectations/ })
    .click();
  await page.getByRole("status", { name: "Result", exact: true }).getByText("Fails").waitFor();
  await expectAccessible(page, "scenario-editor");
  await getButton(page, "Expect what happens now").click();
  await getButton(page, "Save scenario").click();
  await waitForResultText(page, "1 passed");
});

test("creates a scenario with a tool mock and a Director decision using only forms", async () => {
  const id = await app.publish(buildClinicDocument());
  const page = await openStudio(browser, app, `/workflows/${id}`);
  await openTab(page, "Tests");
  await getButton(page, "Write a scenario").click();
  await getButton(page, "Add turn").click();
  await getTextbox(page, "Caller in turn 1").fill("my tooth has been killing me");
  await getButton(page, "Give the Director's answer").click();
  await selectOption(page, "The Director chooses", "Wants an appointment");
  await getButton(page, "Add turn").click();
  await getTextbox(page, "Caller in turn 2").fill("tomorrow");
  await page.getByText("No mock response for the request to look").waitFor();
  await page.getByRole("button", { name: /^Mock: look/i }).click();
  await getButton(page, "Add response").click();
  await selectOption(page, "Result of response 1", "Times out");
  await page.getByRole("region", { name: "The whole call" }).getByRole("button").click();
  await selectOption(page, "Outcome", "transferred");
  await page.getByRole("status", { name: "Result", exact: true }).getByText("Passes").waitFor();
  await expectAccessible(page, "scenario-written");
  await getButton(page, "Save scenario").click();
  await waitForResultText(page, "1 passed");
  expect((await app.ok("GET", `/workflows/${id}/scenarios`)).items[0].scenario).toMatchObject({
    tools: { look: { error: "timeout" } },
    turns: [{ answers: [{ edgeId: "wants" }] }, { text: "tomorrow" }],
    expect: { outcome: "transferred" },
  });
});

test("replays past calls against the draft before publishing and saves one as a scenario", async () => {
  const id = await app.publish(buildGymWorkflow(), { name: "Gym" });
  for (const age of ["12", "19", "40"]) await (await app.dial(id)).say(age);
  await waitUntil(async () => (await app.ok("GET", `/calls?workflowId=${id}`)).items.length === 3);
  await app.ok("PATCH", `/workflows/${id}`, {
    draft: cloneAndEdit(buildGymWorkflow(), ({ edges }) => (edges[0].condition = "{{age}} >= 21")),
  });
  const page = await openStudio(browser, app, `/workflows/${id}`);
  await page.getByRole("button", { name: /^Replay real calls/ }).click();
  const calls = page.getByRole("list", { name: "Calls" });
  expect(await calls.innerText()).toMatch(/^Different.*Turn 1 · “19”.*At “Ask the age”/s);
  await expectAccessible(page, "replay");
  await calls.getByRole("link").click();
  await getButton(page, "Save as scenario").click();
  await getButton(page, "Saved as scenario").waitFor();
  await page.goBack();
  await page.getByRole("button", { name: /^Replay real calls/ }).click();
  await page.getByText("1 scenario in Tests did not pass").waitFor();
  await page.getByRole("dialog").getByRole("button", { name: "Publish" }).click();
  await waitForToast(page, "Version 2 is live");
});

test("displays a simulated call and saves it as a scenario", async () => {
  const { model } = models.script({ text: "I am 42" });
  const id = await app.publish({ ...buildGymWorkflow(), settings: { director: { model } } });
  const page = await openStudio(browser, app, `/workflows/${id}`);
  await openTab(page, "Tests");
  await getButton(page, "Simulate a caller").click();
  await getTextbox(page, "Persona").fill("A runner");
  await getTextbox(page, "Goal").fill("Join the gym");
  await getButton(page, "Start the call").click();
  await page.getByText("At 42 you can join the town gym.").waitFor();
  await expectAccessible(page, "simulation");
  await getButton(page, "Save as scenario").click();
  await waitForResultText(page, "1 passed");
});
