import { readFileSync } from "node:fs";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startMcpServer } from "../../outbound/mcp-server.ts";
import { type App, startApp } from "../../support/app.ts";
import { expectAccessible, getButton, launchBrowser, selectOption, waitForToast } from "../support.ts";
import {
  connectNodes,
  dragMouse,
  getCard,
  getCenter,
  getTextbox,
  openBuilder,
  openTab,
  waitForSave,
} from "./actions.ts";

let app: App;
let browser: Browser;
beforeAll(async () => {
  [app, browser] = await Promise.all([startApp(), launchBrowser()]);
});
afterAll(() => Promise.all([app.stop(), browser.close()]));

const gymDraft = {
  variables: [{ name: "age", type: "integer" }],
  start: "ask",
  nodes: [
    { id: "ask", type: "conversation", firstMessage: "How old are you?", require: ["age"] },
    { id: "adult", type: "end", message: "At {{age}} you can join." },
    { id: "senior", type: "end", message: "You join for free." },
  ],
  edges: [
    { from: "ask", to: "adult", type: "equation", condition: "{{age}} >= 18" },
    { from: "ask", to: "senior", type: "equation", condition: "{{age}} >= 65" },
  ],
};

test("box-selects nodes and handles copy, delete and undo shortcuts, except while a field has focus", async () => {
  const { page, fetchDraft } = await openBuilder(browser, app, gymDraft);
  const cards = page.locator(".react-flow__node");
  const waitForCardCount = (count: number) => expect.poll(() => cards.count(), { timeout: 10_000 }).toBe(count);
  await getCard(page, "ask").click();
  await getTextbox(page, "First message").click();
  for (const key of ["Control+a", "Control+c", "Delete", "Control+v", "Control+d"]) await page.keyboard.press(key);
  expect(await cards.count()).toBe(3);

  const [adultCenter, seniorCenter] = [
    await getCenter(getCard(page, "adult")),
    await getCenter(getCard(page, "senior")),
  ];
  await page.mouse.click(adultCenter.x, adultCenter.y + 100);
  await page.keyboard.down("Shift");
  await dragMouse(page, { x: adultCenter.x, y: adultCenter.y + 100 }, seniorCenter);
  await page.keyboard.up("Shift");
  await page.getByText("2 selected").waitFor();
  await page.keyboard.press("Control+c");
  await page.keyboard.press("Control+v");
  await waitForCardCount(5);
  await page.keyboard.press("Delete");
  await waitForCardCount(3);
  await page.keyboard.press("Control+z");
  await waitForCardCount(5);

  await page.keyboard.press("Control+f");
  await page.keyboard.type("how old");
  await page.keyboard.press("Enter");
  await getCard(page, "ask").and(page.locator(".selected:focus")).waitFor();
  await page.keyboard.press("Control+d");
  await waitForSave(page);
  expect((await fetchDraft()).nodes.map(({ id }: any) => id)).toEqual([
    "ask",
    "adult",
    "senior",
    "adult_2",
    "senior_2",
    "ask_2",
  ]);
});

test("drags cards and edges, adds a node and a note, and rejects an invalid edge", async () => {
  const nodes = [...gymDraft.nodes, { id: "check", type: "condition" }].map((node, index) => ({
    ...node,
    position: { x: (index % 2) * 300, y: index * 100 },
  }));
  const { page, fetchDraft } = await openBuilder(browser, app, { ...gymDraft, nodes });
  const from = await getCenter(getCard(page, "senior"));
  await dragMouse(page, from, { x: from.x, y: from.y + 120 });
  await connectNodes(page, "check", "check");
  await waitForToast(page, "That link is not allowed");
  await getButton(page, "Add Set").dragTo(page.locator(".react-flow__pane"), { targetPosition: { x: 600, y: 80 } });
  const arrowhead = page
    .getByRole("img", { name: "Equation edge from ask to adult" })
    .locator(".react-flow__edgeupdater");
  await dragMouse(page, await getCenter(arrowhead), await getCenter(getCard(page, "check")));
  await page.locator(".react-flow__pane").click({ button: "right", position: { x: 60, y: 40 } });
  await page.getByRole("menuitem", { name: "Note" }).click();
  await getTextbox(page, "Text").fill("<b>Ask legal</b>");
  await page.getByRole("group", { name: "Note" }).getByText("<b>Ask legal</b>").waitFor();
  await waitForSave(page);
  const draft = await fetchDraft();
  expect(draft.nodes[2].position.y).toBeGreaterThan(260);
  expect(draft.edges.map(({ to }: any) => to)).toEqual(["check", "senior"]);
  expect([draft.nodes[4].type, draft.notes[0].text]).toEqual(["set", "<b>Ask legal</b>"]);
});

test("reorders and adds edges in the Inspector, and exports a renamed variable's references", async () => {
  const { page } = await openBuilder(browser, app, gymDraft);
  await getCard(page, "ask").click();
  await getButton(page, "Try the edge to senior earlier").click();
  await selectOption(page, "Add an edge to", "senior");
  await selectOption(page, "Goes to", "adult");
  await openTab(page, "Variables");
  await page.getByRole("button", { name: /^age/ }).click();
  await getTextbox(page, "Name").fill("years");
  await expectAccessible(page, "builder-variables");
  await openTab(page, "Inspector");
  const [file] = await Promise.all([page.waitForEvent("download"), getButton(page, "Export").click()]);
  const { nodes, edges } = JSON.parse(readFileSync(await file.path(), "utf8")).draft;
  expect(edges.map(({ condition }: any) => condition)).toEqual(["{{years}} >= 65", "{{years}} >= 18", undefined]);
  expect(edges[2]).toMatchObject({ from: "ask", to: "adult", type: "else" });
  expect([nodes[0].require, nodes[1].message]).toEqual([["years"], "At {{years}} you can join."]);
});

test("imports an OpenAPI endpoint and calls it from a request node", async () => {
  const shop = app.script({ json: { status: "<i>shipped</i>" } });
  const parameters = [{ name: "id", in: "path", required: true, schema: { type: "string" } }];
  const openapi = {
    openapi: "3.1.0",
    info: { title: "Shop", version: "1" },
    servers: [{ url: shop.url }],
    paths: { "/orders/{id}": { get: { operationId: "find_order", summary: "Look up an order", parameters } } },
  };
  const { page, fetchDraft } = await openBuilder(browser, app, { nodes: [{ id: "look", type: "request" }] });
  await openTab(page, "Tools");
  await getButton(page, "Add tool").click();
  await page.getByRole("menuitem", { name: /OpenAPI/ }).click();
  await getTextbox(page, "OpenAPI document").fill(JSON.stringify(openapi));
  await getButton(page, "Find endpoints").click();
  await getButton(page, "Add 1 endpoint").click();
  await expectAccessible(page, "builder-tools");

  await getCard(page, "look").click();
  await selectOption(page, "Calls", /find_order/);
  await getTextbox(page, "Value of id").fill("A 7");
  await getButton(page, "Send test request").click();
  await page.getByTitle("Store status").getByText("<i>shipped</i>").click();
  await waitForSave(page);
  expect(shop.requests[0]?.url.pathname).toMatch(/\/orders\/A%207$/);
  expect((await fetchDraft()).nodes[0]).toMatchObject({
    tool: "find_order",
    args: { id: "A 7" },
    map: { status: "status" },
  });
});

test("discovers MCP tools, restricts the allowlist and calls a tool with arguments", async () => {
  const shop = await startMcpServer();
  onTestFinished(shop.close);
  const { page, fetchDraft } = await openBuilder(browser, app, { nodes: [{ id: "look", type: "request" }] });
  await openTab(page, "Tools");
  await getButton(page, "Add tool").click();
  await page.getByRole("menuitem", { name: "MCP server" }).click();
  await getTextbox(page, "Server URL").fill(shop.url);
  await getButton(page, "Discover tools").click();
  for (const name of ["refuse", "hang", "flood"]) await page.getByRole("checkbox", { name }).uncheck();

  await getCard(page, "look").click();
  await selectOption(page, "Calls", "server");
  await page.getByLabel("Which of the server's tools").fill("orders.find");
  await getTextbox(page, "Value of id").fill("A7");
  await getButton(page, "Send test request").click();
  await page.getByTitle("Store id").waitFor();
  await waitForSave(page);
  expect([shop.state.calls, (await fetchDraft()).tools[0].allow]).toEqual([["A7"], ["orders.find"]]);
});

test("applies a template with its start node at the top and reverts it on Undo", async () => {
  const { page, fetchDraft } = await openBuilder(browser, app, gymDraft);
  await getButton(page, "Templates").click();
  await page.getByRole("radio", { name: /Appointment/ }).click();

  await getButton(page, "Replace the draft").click();
  await waitForSave(page);
  const { start, nodes } = await fetchDraft();
  const top = Math.min(...nodes.map(({ position }: any) => position.y));
  expect(nodes.find(({ id }: any) => id === start).position.y).toBe(top);
  await expectAccessible(page, "builder-template");
  await getButton(page, "Undo").click();
  await waitForSave(page);
  expect((await fetchDraft()).start).toBe("ask");
});
