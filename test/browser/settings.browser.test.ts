import type { Browser } from "playwright-core";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type App, startApp } from "../support/app.ts";
import { waitUntil } from "../support/wait-until.ts";
import { buildGymWorkflow } from "./gym.ts";
import { clickButton, expectAccessible, launchBrowser, openStudio, selectOption, waitForToast } from "./support.ts";

let app: App;
let browser: Browser;
let workflowId: string;

beforeAll(async () => {
  [app, browser] = await Promise.all([startApp({ ANTHROPIC_API_KEY: "sk-unused" }), launchBrowser()]);
  workflowId = await app.publish(buildGymWorkflow(), { name: "Gym" });
});
afterAll(() => Promise.all([browser.close(), app.stop()]));

async function openSection(name: string) {
  const page = await openStudio(browser, app, "/settings");
  await page.getByRole("link", { name }).click();
  return page;
}

test("lists each provider's missing environment variables", async () => {
  const page = await openSection("Providers");
  const getProviderCard = (name: string) =>
    page.getByRole("listitem").filter({ has: page.getByRole("heading", { name, exact: true }) });
  expect(await getProviderCard("OpenAI").innerText()).toMatch(/Not set.*OPENAI_API_KEY/s);
  expect(await getProviderCard("Anthropic").innerText()).not.toMatch(/Not set|Needs/);
  await expectAccessible(page, "providers");
});

test("preserves form input when a secret is rejected and never displays a saved value", async () => {
  const page = await openSection("Secrets");
  await clickButton(page, "Add a secret");
  await page.getByLabel("Name").fill("CRM_TOKEN");
  await page.getByLabel("Value").fill("abc");
  await page.getByLabel("Hosts").fill("api.example.com, *.example.org");
  await page.keyboard.press("Enter");
  expect(await page.getByRole("dialog").getByRole("alert").innerText()).toMatch(/at least 4 characters/);
  await expectAccessible(page, "secret-refused");
  await page.getByLabel("Value").fill("a-private-value");
  await clickButton(page, "Save secret");
  await page.getByRole("cell", { name: "api.example.com, *.example.org" }).waitFor();
  expect(await page.content()).not.toContain("a-private-value");
  await clickButton(page, "Delete CRM_TOKEN");
  await clickButton(page, "Delete");
  await page.getByText("No secrets yet").waitFor();
});

test("does not overwrite an existing secret while the list is loading", async () => {
  await app.ok("PUT", "/secrets/EXISTING", { value: "original-value", hosts: ["original.example.com"] });
  const page = await openSection("Providers");
  const listResponse = Promise.withResolvers<void>();
  await page.route(/\/api\/secrets(\?|$)/, (route) => listResponse.promise.then(() => route.continue()));
  await page.getByRole("link", { name: "Secrets" }).click();
  await clickButton(page, "Add a secret");
  await page.getByLabel("Name").fill("EXISTING");
  await page.getByLabel("Value").fill("replacement-value");
  await page.getByLabel("Hosts").fill("replacement.example.com");
  await clickButton(page, "Save secret");
  listResponse.resolve();
  expect(await page.getByRole("dialog").getByRole("alert").innerText()).toContain('"EXISTING" already exists');
  expect((await app.ok("GET", "/secrets")).items).toMatchObject([{ hosts: ["original.example.com"] }]);
});

test("normalizes a formatted phone number and copies its carrier webhook URL", async () => {
  const page = await openSection("Phone numbers");
  await clickButton(page, "Add a number");
  await page.getByRole("textbox", { name: "Number" }).fill("+1 (415) 555-0123");
  await selectOption(page, "Answered by", "Gym");
  await clickButton(page, "Save number");
  await page.getByRole("row", { name: /\+14155550123.*Gym/ }).waitFor();
  await expectAccessible(page, "numbers");
  await clickButton(page, "Copy the URL for +14155550123");
  await expect.poll(() => page.evaluate("navigator.clipboard.readText()")).toBe(`${app.origin}/api/phone/twilio/voice`);
});

test("resends a failed webhook delivery with a signature that the displayed secret verifies", async () => {
  const receiver = app.script({ status: 500 }, {});
  const page = await openSection("Webhooks");
  await clickButton(page, "Add a webhook");
  await page.getByLabel("URL").fill(receiver.url);
  await clickButton(page, "Save webhook");
  const secret = await page.getByText(/^whsec_/).innerText();
  await page.getByRole("table").waitFor();
  await expectAccessible(page, "webhooks");

  const call = await app.dial(workflowId);
  await call.say("forty");
  await clickButton(page, "Deliveries");
  await page.getByRole("cell", { name: /500/ }).waitFor();
  await expectAccessible(page, "deliveries");
  await clickButton(page, "Resend");
  await page.getByText("delivered", { exact: true }).waitFor();
  const { text, headers } = await waitUntil(() => receiver.requests[1]!);
  expect(new Webhook(secret).verify(text, headers as any)).toMatchObject({ type: "call.ended" });
});

test("shows a deletion warning and saves retentionDays", async () => {
  const page = await openSection("Retention");
  await page.getByRole("switch", { name: "Delete old calls" }).click();
  await page.getByLabel("Days to keep a call").fill("30");
  await page.getByText("calls and runs older than 30 days are deleted").waitFor();
  await expectAccessible(page, "retention");
  await clickButton(page, "Save");
  await waitForToast(page, "Retention saved");
  expect((await app.ok("GET", "/settings")).retentionDays).toBe(30);
});
