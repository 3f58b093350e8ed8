import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type App, startApp } from "../../support/app.ts";
import { expectAccessible, getButton, launchBrowser, selectOption } from "../support.ts";
import { getCard, getTextbox, openBuilder, openTab, waitForSave } from "./actions.ts";

let app: App;
let browser: Browser;
beforeAll(async () => {
  [app, browser] = await Promise.all([startApp(), launchBrowser()]);
});
afterAll(() => Promise.all([app.stop(), browser.close()]));

test("configures set, authenticated request and warm transfer nodes in forms, and executes them in a call", async () => {
  const mockEndpoint = app.script({ json: {} });
  const { page, id, fetchDraft } = await openBuilder(browser, app, {
    variables: [
      { name: "tries", type: "integer", default: 1 },
      { name: "note", type: "string", default: "old" },
    ],
    start: "count",
    nodes: [
      { id: "count", type: "set" },
      { id: "report", type: "request", request: { url: mockEndpoint.url } },
      { id: "person", type: "transfer" },
    ],
    edges: [
      { from: "count", to: "report", type: "else" },
      { from: "report", to: "person", type: "else" },
    ],
  });
  const changeValueType = async (name: string, type: string) => {
    await getButton(page, `Type of ${name}: Text`).click();
    await page.getByRole("menuitem", { name: type }).click();
  };

  await getCard(page, "count").click();
  await selectOption(page, "Variable of assignment 1", /^tries/);
  await getTextbox(page, "Value of assignment 1").fill("{{ tries + 1 }}");
  await getButton(page, "Add assignment").click();
  await selectOption(page, "Variable of assignment 2", /^note/);
  await changeValueType("assignment 2", "Nothing");
  await expectAccessible(page, "form-set");

  await getCard(page, "report").click();
  await selectOption(page, "Method", "POST");
  await selectOption(page, "Authentication", "Username and password");
  await getTextbox(page, "Username").fill("gym");
  await getTextbox(page, "Password").fill("open");
  await getButton(page, "Add header").click();
  await getTextbox(page, "Name of header 1").fill("X-Try");
  await getTextbox(page, "Value of header 1").fill("{{tries}}");
  await getButton(page, "Add field").click();
  await getTextbox(page, "Name of field 1").fill("tries");
  await getTextbox(page, "Value of field 1").fill("{{tries}}");
  await getButton(page, "Add field").click();
  await getTextbox(page, "Name of field 2").fill("urgent");
  await changeValueType("field 2", "True or false");
  await expectAccessible(page, "form-body");

  await getCard(page, "person").click();
  await getTextbox(page, "Number").fill("+1 (415) 555-0100");
  await selectOption(page, "Mode", /^Warm/);
  await getTextbox(page, "Briefing").fill("Try {{tries}}.");
  await getTextbox(page, "Message").fill("Putting you through{{note}}.");
  await expectAccessible(page, "form-transfer");
  await getButton(page, "Publish").click();
  await page.getByText("Live: v1").waitFor();

  expect((await fetchDraft()).nodes[2]).toMatchObject({ mode: "warm", briefing: "Try {{tries}}." });
  expect((await app.dial(id)).said[0]).toBe("Putting you through.");
  expect(mockEndpoint.requests).toMatchObject([
    { method: "POST", headers: { authorization: `Basic ${btoa("gym:open")}`, "x-try": "2" } },
  ]);
  expect(mockEndpoint.requests[0]?.body).toEqual({ tries: 2, urgent: true });
});

test("saves a variable's options as a fixed list or a template", async () => {
  const { page, fetchDraft } = await openBuilder(browser, app, {
    variables: [
      { name: "plan", type: "string" },
      { name: "slot", type: "json" },
    ],
    nodes: [],
  });
  await openTab(page, "Variables");
  await page.getByRole("button", { name: /^plan/ }).click();
  await page.getByRole("radio", { name: "A fixed list" }).click();
  await getTextbox(page, "Options").pressSequentially("Gold, Silver\n");
  await expectAccessible(page, "form-options");
  await page.getByRole("button", { name: /^slot/ }).click();
  await page.getByRole("radio", { name: "From a variable" }).click();
  await getTextbox(page, "Options").fill("{{slots}}");
  await getTextbox(page, "How an option is named").fill("{{option.time}}");
  await waitForSave(page);
  expect((await fetchDraft()).variables).toEqual([
    { name: "plan", type: "string", options: ["Gold", "Silver"] },
    { name: "slot", type: "json", options: "{{slots}}", label: "{{option.time}}" },
  ]);
});
