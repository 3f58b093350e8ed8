import { readFileSync } from "node:fs";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type App, startApp } from "../support/app.ts";
import { measureFirstLoadBytes } from "./first-load.ts";
import { buildGymWorkflow } from "./gym.ts";
import { expectAccessible, getButton, launchBrowser, openPage, openStudio } from "./support.ts";

let app: App;
let browser: Browser;

beforeAll(async () => {
  [app, browser] = await Promise.all([startApp(), launchBrowser()]);
});
afterAll(() => Promise.all([browser.close(), app.stop()]));

const isWithinBudget = (bytes: number) => bytes > 100_000 && bytes < 300_000;

async function runWorkflowAction(page: Page, workflow: string, action: string) {
  await getButton(page, `Actions for ${workflow}`).click();
  await page.getByRole("menuitem", { name: action }).click();
}

test("the first load removes the token from the URL and creates a workflow from a template, with under 300 KB of script per page", async () => {
  const page = await openPage(browser);
  expect(await measureFirstLoadBytes(page, app.signInLink, "main h1")).toSatisfy(isWithinBudget);
  await page.getByText("Make your first workflow").waitFor();
  expect(page.url()).toBe(`${app.origin}/`);

  await getButton(page, /Appointment booking/i).waitFor();
  await expectAccessible(page, "welcome");
  await getButton(page, /Appointment booking/i).click();
  await page.waitForURL(/\/workflows\/.+/);
  expect((await app.ok("GET", "/workflows")).items).toMatchObject([{ kind: "voice", enabled: false }]);
  expect(await measureFirstLoadBytes(page, page.url(), ".react-flow")).toSatisfy(isWithinBudget);
});

test("rejects an invalid token with an error message and accepts a pasted sign-in link", async () => {
  const page = await openPage(browser);
  await page.goto(`${app.origin}/calls#token=stale`);
  await page.getByText("Invalid token: it matches neither").waitFor();
  await expectAccessible(page, "sign-in");
  await page.getByLabel("Sign-in link or token").fill(app.signInLink);
  await page.keyboard.press("Enter");
  await page.getByText("No calls yet").waitFor();
  expect(await page.evaluate("document.cookie")).toBe("");
});

test("prompts for reauthentication when the session expires, then submits the form", async () => {
  const page = await openStudio(browser, app, "/settings?section=secrets");
  await getButton(page, "Add a secret").click();
  await page.getByLabel("Name").fill("KEPT");
  await page.getByLabel("Value").fill("long-enough");
  await page.getByLabel("Hosts").fill("api.example.com");
  await page.context().clearCookies();
  await getButton(page, "Save secret").click();
  await page.getByRole("dialog", { name: "Sign in again" }).getByLabel("Sign-in link or token").fill(app.token);
  await getButton(page, "Sign in").click();
  await page.getByRole("cell", { name: "{{ secrets.KEPT }}" }).waitFor();
  expect((await app.ok("GET", "/secrets")).items).toMatchObject([{ name: "KEPT", hosts: ["api.example.com"] }]);
});

test("searches, duplicates and deletes workflows, and escapes HTML in names", async () => {
  const name = "<b>Gym</b> desk";
  await app.publish(buildGymWorkflow(), { name });
  await app.publish(buildGymWorkflow(), { name: "Pool" });
  const page = await openStudio(browser, app);
  await page.getByRole("link", { name }).waitFor();
  await expectAccessible(page, "workflows");
  await page.getByRole("searchbox").fill("GYM");
  await page.getByRole("link", { name: "Pool" }).waitFor({ state: "detached" });
  await runWorkflowAction(page, name, "Duplicate");
  await page.getByRole("row", { name: /\(copy\).*Draft/ }).waitFor();
  await runWorkflowAction(page, name, "Delete");
  await getButton(page, "Delete workflow").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await expect.poll(() => page.getByRole("table").getByRole("link").allInnerTexts()).toEqual([`${name} (copy)`]);
});

test("a workflow round-trips through export and file import", async () => {
  const id = await app.publish(buildGymWorkflow(), {
    name: "Round trip",
    behavior: { firstMessage: "We are closed." },
  });
  const page = await openStudio(browser, app);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    runWorkflowAction(page, "Round trip", "Export"),
  ]);
  const [picker] = await Promise.all([page.waitForEvent("filechooser"), getButton(page, "Import").click()]);
  await picker.setFiles({
    name: "saved.json",
    mimeType: "application/json",
    buffer: readFileSync(await download.path()),
  });
  await getButton(page, "Create workflow").click();
  await page.waitForURL(/\/workflows\/.+/);
  const { name, draft, behavior } = await app.ok("GET", `/workflows/${id}`);
  expect(await app.ok("GET", new URL(page.url()).pathname)).toMatchObject({ name, draft, behavior, enabled: false });
});

async function dropFile(page: Page, name: string, text: string) {
  await getButton(page, "Import").waitFor();
  const dataTransfer = await page.evaluateHandle(`{
    const transfer = new DataTransfer();
    transfer.items.add(new File([${JSON.stringify(text)}], ${JSON.stringify(name)}));
    transfer;
  }`);
  await page.getByRole("main").dispatchEvent("dragover", { dataTransfer });
  await page.getByText("Drop the file to import it").waitFor();
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
}

test("previews a third-party import with warnings and stores it only after confirmation", async () => {
  const nodes = [
    { id: "hello", type: "conversation", instruction: { type: "static_text", text: "Hello" }, edges: [] },
    { id: "text", name: "Send a text", type: "sms", instruction: { type: "prompt", text: "Send the address" } },
  ];
  const file = JSON.stringify({ conversation_flow_id: "flow", start_node_id: "hello", nodes });
  const { warnings } = await app.ok("POST", "/import", new TextEncoder().encode(file));
  const page = await openStudio(browser, app);
  await dropFile(page, "front desk.json", file);
  const preview = page.getByRole("dialog", { name: "Import a workflow" });
  await preview.getByText(warnings[0].message).waitFor();
  await expectAccessible(page, "import");
  expect((await app.ok("GET", "/workflows?search=front")).items).toEqual([]);
  await getButton(page, "Create workflow").click();
  await page.waitForURL(/\/workflows\/.+/);
  expect((await app.ok("GET", "/workflows?search=front")).items).toMatchObject([{ name: "front desk" }]);
});

test("restores focus to the trigger when a dialog closes", async () => {
  const page = await openStudio(browser, app);
  await getButton(page, "New workflow").press("Enter");
  await page.getByRole("dialog").getByText("Voice workflows").waitFor();
  await expectAccessible(page, "new-workflow");
  await page.keyboard.press("Escape");
  await expect.poll(() => page.evaluate("document.activeElement.innerText")).toBe("New workflow");
});

test("rejects a dropped non-workflow file with an error message", async () => {
  const page = await openStudio(browser, app);
  await dropFile(page, "contacts.csv", "name,phone\nAda,555");
  const errorAlert = page.getByRole("dialog", { name: "contacts.csv was not imported" }).getByRole("alert");
  expect(await errorAlert.innerText()).toMatch(/JSON/);
  await expectAccessible(page, "import-refused");
});
