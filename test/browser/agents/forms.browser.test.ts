import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { type MockModels, startModels } from "../../mocks/models/server.ts";
import { startMcpServer } from "../../outbound/mcp-server.ts";
import { type App, startApp } from "../../support/app.ts";
import {
  addNodeAfter,
  connectNodes,
  getCard,
  getTextbox,
  openBuilder,
  openTab,
  waitForSave,
} from "../builder/actions.ts";
import { expectAccessible, getButton, launchBrowser, selectOption, waitForToast } from "../support.ts";

let app: App;
let browser: Browser;
let models: MockModels;

beforeAll(async () => {
  models = await startModels();
  const { CUSTOM_MODEL_KEY, CUSTOM_MODEL_URL } = models.settings;
  [app, browser] = await Promise.all([startApp({ CUSTOM_MODEL_KEY, CUSTOM_MODEL_URL }), launchBrowser()]);
});
afterAll(() => Promise.all([browser.close(), app.stop(), models.close()]));

const buildAgentNode = (id: string, overrides = {}) => ({
  id,
  type: "agent",
  model: "openai/gpt-6-luna",
  ...overrides,
});

test("edits an agent's memory, output, tool choice and voice in forms, and creates a back edge as a handoff", async () => {
  const { page, fetchDraft } = await openBuilder(browser, app, {
    kind: "agent",
    nodes: [{ id: "start", type: "start" }, buildAgentNode("triage"), buildAgentNode("billing")],
    edges: [
      { from: "start", to: "triage", type: "parallel" },
      { from: "triage", to: "billing", type: "tool", mode: "async_bidir" },
    ],
  });
  await getCard(page, "triage").click();
  for (const section of ["Memory", "Tool use", "Structured output", "Model options", "Voice"])
    await getButton(page, section).click();
  await page.getByRole("switch", { name: "Remember the conversation" }).click();
  await selectOption(page, "Counted in", "Messages");
  await getTextbox(page, "Keep at most").fill("12");
  await selectOption(page, "Past the limit", /Drop the middle/);
  await page.getByRole("switch", { name: "Summarise what is dropped" }).click();
  await getButton(page, "Add message").click();
  await getTextbox(page, "Text of message 1").fill("Hello");
  await expectAccessible(page, "agent-memory");
  await selectOption(page, "Tool choice", "Must call billing first");
  await getButton(page, "Add field").click();
  await getTextbox(page, "Name of field 1").fill("topic");
  await getTextbox(page, "Thinking tokens").fill("2048");
  await page.getByRole("switch", { name: "Can be called" }).click();
  await selectOption(page, "Speech provider", "Gemini Live");
  await getButton(page, "Test call").waitFor();
  await expectAccessible(page, "agent-voice");

  await connectNodes(page, "billing", "start");
  await waitForToast(page, "That link is not allowed");
  await connectNodes(page, "billing", "triage");
  await page.getByRole("combobox", { name: "Mode" }).getByText("Hand off").waitFor();
  await expectAccessible(page, "agent-edge");
  await waitForSave(page);
  const { nodes, edges } = await fetchDraft();
  expect(nodes[1]).toMatchObject({
    memory: {
      id: "{{ start.chat_id }}",
      limit: { type: "messages", max: 12 },
      trim: "drop_middle",
      summarize: true,
      messages: [{ role: "user", content: "Hello" }],
    },
    toolChoice: "billing",
    output: { type: "object", properties: { topic: { type: "string" } }, required: ["topic"] },
    thinkingTokens: 2048,
    voice: { provider: "gemini" },
  });
  expect(edges.slice(2)).toMatchObject([{ from: "billing", to: "triage", type: "tool", mode: "handoff" }]);
});

test("builds a Switch workflow and runs it from manual input and from a webhook", async () => {
  const inputs = { type: "object", properties: { total: { type: "number" } }, required: ["total"] };
  const { page, id } = await openBuilder(browser, app, {
    kind: "agent",
    nodes: [{ id: "start", type: "start", inputs }],
  });
  await addNodeAfter(page, "start", "Switch", "Size");
  await selectOption(page, "Variable of test 1", /^input\.total/);
  await selectOption(page, "Operator of test 1", "is more than");
  await getTextbox(page, "Value of test 1").fill("100");
  await expectAccessible(page, "agent-switch");
  await addNodeAfter(page, "Size", "Merge", "Large");
  await addNodeAfter(page, "Size", "Merge", "Small", 260);
  await getButton(page, "Arrange").click();

  await getButton(page, "Run").click();
  await getTextbox(page, "total").fill("250");
  await getButton(page, "Start the run").click();
  await getCard(page, "Large").getByText("Completed").waitFor();
  await getCard(page, "Small").getByText("Skipped").waitFor();
  await page.getByText('"total": 250').waitFor();
  await expectAccessible(page, "agent-run-once");

  await getButton(page, "Close the run").click();
  await getButton(page, "Publish").click();
  await page.getByRole("switch", { name: "Enabled", checked: true }).waitFor();
  await openTab(page, "Triggers");
  await getButton(page, "Create a webhook URL").click();
  const getDisplayedValue = (name: string) =>
    page.getByRole("group", { name, exact: true }).locator("code").innerText();
  const headers = { "x-webhook-secret": await getDisplayedValue("Secret"), "content-type": "application/json" };
  await expectAccessible(page, "agent-triggers");
  const response = await fetch(await getDisplayedValue("URL"), { method: "POST", headers, body: '{"total":5}' });
  const { runId }: any = await response.json();
  expect(await app.ok("GET", `/runs/${runId}`)).toMatchObject({ workflowId: id, trigger: "webhook" });
});

test("discovers MCP tools in the Inspector and runs one from the selected Start node", async () => {
  const mcp = await startMcpServer();
  onTestFinished(() => void mcp.close());
  const { page } = await openBuilder(browser, app, {
    kind: "agent",
    nodes: [
      { id: "other", type: "start" },
      { id: "start", type: "start" },
    ],
  });
  await addNodeAfter(page, "start", "Tool", "Orders");
  await getButton(page, "Add tool").click();
  await page.getByRole("menuitem", { name: "MCP server" }).click();
  await getTextbox(page, "Server URL").fill(mcp.url);
  await getButton(page, "Discover tools").last().click();
  await page.getByRole("checkbox", { name: /orders\.find/ }).waitFor();
  await page.getByRole("combobox", { name: "Which of the server's tools" }).fill("orders.find");
  await getTextbox(page, "Value of id").fill("{{ start.text }}");
  await expectAccessible(page, "agent-mcp");
  await getButton(page, "Chat").click();
  await selectOption(page, "Start", "Begin at start");
  await getTextbox(page, "Your message").fill("A1042");
  await page.keyboard.press("Enter");
  await page.getByText('"id": "A1042"').waitFor();
  await expectAccessible(page, "agent-chat-result");
});

test("a voice-enabled agent replies in a test call", async () => {
  const { model } = models.script({ text: "We open at nine." });
  const { page } = await openBuilder(browser, app, {
    kind: "agent",
    nodes: [{ id: "start", type: "start" }, buildAgentNode("desk", { model, voice: { firstMessage: "Front desk." } })],
    edges: [{ from: "start", to: "desk", type: "parallel" }],
  });
  await getButton(page, "Test call").click();
  const panel = page.getByRole("region", { name: "Test call" });
  await panel.getByRole("textbox").fill("When do you open?");
  await page.keyboard.press("Enter");
  await panel.getByText("We open at nine.").waitFor();
  await expectAccessible(page, "agent-call");
});

test("applies a template from the toolbar and reports the missing API key in chat", async () => {
  const { page } = await openBuilder(browser, app, { kind: "agent", nodes: [] });
  await getButton(page, "Templates").click();
  await page.getByRole("dialog").getByText("Parallel research").click();
  await getButton(page, "Replace the draft").click();
  await getButton(page, "Chat").click();
  await getTextbox(page, "Your message").fill("Are heat pumps worth it?");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("OPENAI_API_KEY").waitFor();
  await expectAccessible(page, "agent-no-key");
});
