import { readFileSync } from "node:fs";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type App, startApp } from "../support/app.ts";
import { waitUntil } from "../support/wait-until.ts";
import { buildGymWorkflow, PRICE } from "./gym.ts";
import { clickButton, expectAccessible, launchBrowser, openStudio, selectOption } from "./support.ts";

const PAGE_SIZE = 50;
const FORMULA = "=SUM(A1) <i>zebra</i>";

let app: App;
let browser: Browser;
let gymId: string;

beforeAll(async () => {
  [app, browser] = await Promise.all([startApp(), launchBrowser()]);
  const poolId = await app.publish(
    { format: 1, kind: "voice", start: "shut", nodes: [{ id: "shut", type: "end", message: "We are shut." }] },
    { name: "Pool" },
  );
  await Promise.all(Array.from({ length: PAGE_SIZE }, () => app.dial(poolId)));
  gymId = await app.publish(buildGymWorkflow(), { name: "Gym" });
  for (const turns of [[FORMULA, "What is the price?", "forty"], ["thirty"], ["nine"], ["hello?"]]) {
    const call = await app.dial(gymId);
    for (const turn of turns) await call.say(turn);
    await app.ok("POST", `/calls/${call.callId}/hangup`);
  }
  const renamed = JSON.parse(JSON.stringify(buildGymWorkflow()).replace("Ask the age", "Renamed since"));
  await app.ok("PATCH", `/workflows/${gymId}`, { draft: renamed });
  await app.ok("POST", `/workflows/${gymId}/publish`);
  await waitUntil(async () => (await app.ok("GET", "/analytics")).calls === PAGE_SIZE + 4);
});
afterAll(() => Promise.all([browser.close(), app.stop()]));

const expectRowCount = (page: Page, count: number) =>
  expect.poll(() => page.locator("tbody tr").count(), { timeout: 20_000 }).toBe(count);

test("paginates, filters and searches calls, and exports only the matching calls", async () => {
  const page = await openStudio(browser, app, "/calls");
  await expectRowCount(page, PAGE_SIZE);
  await clickButton(page, "Show more");
  await expectRowCount(page, PAGE_SIZE + 4);
  await selectOption(page, "Workflow", "Gym");
  await expectRowCount(page, 4);
  await expectAccessible(page, "calls");
  await selectOption(page, "Outcome", "qualified");
  await expectRowCount(page, 2);
  await page.getByRole("searchbox").fill("zebra");
  await expectRowCount(page, 1);
  await page.reload();
  await expectRowCount(page, 1);
  await page.getByText(FORMULA).waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), clickButton(page, "Export CSV")]);
  const csv = readFileSync(await download.path(), "utf8");
  expect(csv).toContain("qualified");
  expect(csv).not.toContain("too-young");
});

test("opens a past call with its workflow version and steps back through its turns", async () => {
  const page = await openStudio(browser, app, "/calls?search=zebra");
  await page.getByRole("table").getByRole("link").click();
  await page.locator(".react-flow").getByText("Ask the age").waitFor();
  await page.getByRole("region", { name: "Conversation" }).getByText(PRICE).waitFor();
  const variables = page.getByRole("region", { name: "Variables" });
  expect(await variables.innerText()).toMatch(/age\s+40/);
  await clickButton(page, "Previous turn");
  await expect.poll(() => variables.innerText()).toMatch(/cooling for 2 turns.*age\s+unset/s);
  await expectAccessible(page, "call");
});

test("analytics groups calls by outcome and version and overlays the counts on the canvas", async () => {
  const page = await openStudio(browser, app, "/analytics");
  await page
    .getByRole("definition")
    .getByText(String(PAGE_SIZE + 4), { exact: true })
    .waitFor();
  await selectOption(page, "Workflow", "Gym");
  await page.getByRole("row", { name: /^Version 1 4 / }).waitFor();
  await page
    .getByRole("region", { name: "Where calls go" })
    .getByText(/1 hang-up/)
    .waitFor();
  await expectAccessible(page, "analytics");
  await page.getByRole("link", { name: "qualified 2 50%" }).click();
  await page.getByRole("heading", { name: "Calls", exact: true }).waitFor();
  await expectRowCount(page, 2);
});

test("removes a deleted call from the list and shows an error at its URL", async () => {
  const call = await app.dial(gymId);
  await call.say("walrus, I am 50");
  await app.ok("POST", `/calls/${call.callId}/hangup`);
  const page = await openStudio(browser, app, "/calls?search=walrus");
  await clickButton(page, "Delete this call");
  await clickButton(page, "Delete");
  await page.getByText("No call matches").waitFor();
  await page.goto(`/calls/${call.callId}`);
  expect(await page.getByRole("alert").innerText()).toMatch(/call .* was not found/);
});
