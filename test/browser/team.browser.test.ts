import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type App, startApp } from "../support/app.ts";
import { PASSWORD } from "../support/team.ts";
import { waitUntil } from "../support/wait-until.ts";
import {
  expectAccessible,
  getButton,
  launchBrowser,
  openPage,
  openStudio,
  selectOption,
  waitForToast,
} from "./support.ts";

let app: App;
let browser: Browser;
let invitationUrl: string;
let workflowId: string;
beforeAll(async () => {
  [app, browser] = await Promise.all([startApp(), launchBrowser()]);
  const { items } = await app.ok("GET", "/templates");
  const { document } = items.find(({ id }: any) => id === "appointment-booking");
  workflowId = await app.publish(document, { name: "Front desk" });
});
afterAll(() => Promise.all([browser.close(), app.stop()]));

const countButtons = (page: Page, name: RegExp) => page.getByRole("button", { name }).count();

test("the operator creates the owner account, a viewer invitation and an API key", async () => {
  const page = await openStudio(browser, app, "/settings?section=team");
  await page.getByText("No accounts yet").waitFor();
  await getButton(page, "Set up your account").click();
  await page.getByLabel("Your name").fill("First Owner");
  await page.getByLabel("Email").fill("owner@example.com");
  await page.getByLabel("Password").fill(PASSWORD);
  await expectAccessible(page, "first-owner");
  await getButton(page, "Create account").click();

  await getButton(page, "Invite someone").click();
  await page.getByLabel("Email").fill("viewer@example.com");
  await selectOption(page, "Role", "Viewer");
  await getButton(page, "Create link").click();
  await getButton(page, "Copy the link").click();
  invitationUrl = await waitUntil(() => page.evaluate<string>("navigator.clipboard.readText()"));
  await getButton(page, "Done").click();
  await selectOption(page, "Role of First Owner", /^Editor/);
  await waitForToast(page, "First Owner is the last owner");
  await expectAccessible(page, "team");

  await page.getByRole("link", { name: "API keys" }).click();
  await getButton(page, "Create a key").click();
  await page.getByLabel("Name").fill("Reports");
  await expectAccessible(page, "new-key");
  await getButton(page, "Create key").click();
  const key = await page.getByRole("dialog", { name: "Copy the key now" }).locator("code").innerText();
  expect((await app.send("GET", "/calls", undefined, key)).status).toBe(200);
  await getButton(page, "Done").click();
  await expectAccessible(page, "keys");
});

test("an invited viewer signs in and gets a read-only studio with no HTTP error responses", async () => {
  const call = await app.dial(workflowId);
  await app.ok("POST", `/calls/${call.callId}/hangup`);
  const page = await openPage(browser, { baseURL: app.origin });
  await page.goto(invitationUrl);
  await page.getByLabel("Your name").fill("Only Looking");
  await page.getByLabel("Password").fill(PASSWORD);
  expect(page.url()).not.toContain("invitation");
  await expectAccessible(page, "invitation");
  await getButton(page, "Create my account").click();
  await getButton(page, "Sign out").click();

  await page.getByRole("dialog", { name: "Sign in to Callsheet" }).getByLabel("Email").fill("viewer@example.com");
  await page.getByLabel("Password").fill("not the password");
  await getButton(page, "Sign in").click();
  await page.getByText("Incorrect email or password").waitFor();
  await expectAccessible(page, "sign-in-password");
  await page.getByLabel("Password").fill(PASSWORD);
  await getButton(page, "Sign in").click();
  await page.getByRole("cell", { name: "First Owner" }).waitFor();

  const failedRequestUrls: string[] = [];
  page.on("response", (response) => {
    if (response.status() >= 400) failedRequestUrls.push(response.url());
  });
  expect(await countButtons(page, /New workflow|Import/)).toBe(0);
  await expectAccessible(page, "viewer-workflows");

  await page.getByRole("link", { name: "Front desk" }).click();
  const cards = page.locator(".react-flow__node-card");
  await cards.first().click();
  const cardCount = await cards.count();
  for (const key of ["Delete", "Control+d", "n", "Control+s"]) await page.keyboard.press(key);
  expect(await cards.count()).toBe(cardCount);
  await page.getByRole("tabpanel").getByRole("textbox").first().waitFor();
  await expectAccessible(page, "viewer-builder");
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    expect(await countButtons(page, /^(Publish|Save|Test call|Try draft|Arrange|Share|Undo|Add|Delete|Remove)\b/)).toBe(
      0,
    );
    expect(await page.locator(":read-write:visible").count()).toBe(0);
  }
  await getButton(page, "Versions").click();
  await page.getByText("· Operator").waitFor();
  expect(await countButtons(page, /Roll back/)).toBe(0);

  await page.goto("/calls");
  await page.getByRole("table").waitFor();
  expect(await countButtons(page, /Place a call|Delete/)).toBe(0);
  await page.goto("/settings?section=team");
  await page.getByText("OPENAI_API_KEY").first().waitFor();
  expect(await page.getByRole("navigation", { name: "Settings" }).getByRole("link").allInnerTexts()).toEqual([
    "Providers",
    "Phone numbers",
  ]);
  expect(await countButtons(page, /Run checks|Add a/)).toBe(0);
  expect(failedRequestUrls).toEqual([]);

  await page.goto(invitationUrl);
  await page.getByText("The invitation link is used").waitFor();
});
