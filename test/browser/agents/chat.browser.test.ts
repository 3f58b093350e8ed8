import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type MockModels, startModels } from "../../mocks/models/server.ts";
import { type App, startApp } from "../../support/app.ts";
import { addNodeAfter, getCard, getTextbox } from "../builder/actions.ts";
import { expectAccessible, getButton, launchBrowser, openPage, openStudio, selectOption } from "../support.ts";
import { publishRefundWorkflow } from "./refund-workflow.ts";

let app: App;
let browser: Browser;
let models: MockModels;

beforeAll(async () => {
  models = await startModels();
  [app, browser] = await Promise.all([startApp(models.settings), launchBrowser()]);
});
afterAll(async () => {
  models.close();
  await Promise.all([browser.close(), app.stop()]);
});

const getMessageLog = (page: Page) => page.getByRole("log", { name: "Messages" });

async function sendMessage(page: Page, text: string) {
  await getTextbox(page, "Your message").fill(text);
  await getButton(page, "Send").click();
}

async function runChatAction(page: Page, name: string) {
  await getButton(page, "Chat actions").click();
  await page.getByRole("menuitem", { name }).click();
}

test("builds a two-agent workflow, approves a tool call in chat and displays the execution tree", async () => {
  const desk = models.script(
    { calls: [["agent_2", { message: "Refund A1042" }]] },
    { text: "Your <b>refund</b> is on its way." },
  );
  const billing = models.script({ calls: [["refund", { order: "A1042" }]] }, { text: "Refunded 30 euros." });
  const shop = app.script({ json: { refunded: 30 } });
  const page = await openStudio(browser, app);
  await page.getByRole("button", { name: /Blank agent/ }).click();

  await getCard(page, "Agent").click();
  await getTextbox(page, "Name").fill("Front desk");
  await page.getByRole("combobox", { name: "Model" }).fill(desk.model);
  await getTextbox(page, "Instructions").pressSequentially("Help with {{start.te");
  await page.getByRole("option", { name: /start\.text/ }).click();
  await expectAccessible(page, "agent-form");

  await addNodeAfter(page, "Front desk", "Agent", "Billing");
  await page.getByRole("combobox", { name: "Model" }).fill(billing.model);
  await getCard(page, "Front desk").click();
  await page.getByRole("button", { name: "Parallel Billing" }).click();
  await page.getByRole("radio", { name: "Tool" }).click();
  await page.getByRole("combobox", { name: "Mode" }).getByText("Ask and wait").waitFor();

  await addNodeAfter(page, "Billing", "Tool", "Refund");
  await getButton(page, "Add tool").click();
  await page.getByRole("menuitem", { name: "HTTP endpoint" }).click();
  await page.getByRole("switch", { name: "Ask a person first" }).click();
  await getTextbox(page, "Name").last().fill("refund");
  await getButton(page, "Add argument").click();
  await getTextbox(page, "Name of argument 1").fill("order");
  await getTextbox(page, "URL").fill(`${shop.url}/{{ args.order }}`);
  await expectAccessible(page, "agent-tool-form");

  await getButton(page, "Chat").click();
  await sendMessage(page, "Please refund my order");
  const approval = page.getByRole("region", { name: "Approval of refund" });
  await approval.getByText("A1042").waitFor();
  await getCard(page, "Refund").getByText("Needs approval").waitFor();
  await expectAccessible(page, "agent-chat-approval");
  expect(shop.requests).toEqual([]);
  await getButton(page, "Approve").click();
  await getMessageLog(page).getByText("Your <b>refund</b> is on its way.").waitFor();
  expect(shop.requests.map(({ url }) => url.pathname.split("/").at(-1))).toEqual(["A1042"]);
  expect(JSON.stringify(desk.requests[0])).toContain("Help with Please refund my order");
  const nestedMessage = page.getByRole("article", { name: "Billing" });
  await nestedMessage.getByText("refund", { exact: true }).click();
  await nestedMessage.getByText('"refunded": 30').waitFor();
  await getCard(page, "Front desk").getByText("Completed").waitFor();
  await expectAccessible(page, "agent-chat");

  await page.getByRole("link", { name: "Execution tree" }).click();
  const tree = page.getByRole("list", { name: "Execution tree" });
  await tree.getByRole("button", { name: /^Front desk.*tokens/ }).waitFor();
  await getCard(page, "Refund").click();
  await tree.getByRole("list").getByRole("list").getByText('"refunded": 30').waitFor();
  await expectAccessible(page, "agent-run");
});

test("a shared chat allows anonymous access, hides tool results and prompts, and closes when unshared", async () => {
  const model = models.script(
    { calls: [["refund", { order: "A7" }]] },
    { text: "That is done." },
    { text: "You are welcome." },
  );
  const id = await publishRefundWorkflow(app, model.model, app.script({ json: { ledger: "private-ledger" } }).url);
  const page = await openStudio(browser, app, `/workflows/${id}`);
  await getButton(page, "Chat").click();
  await page.getByRole("radio", { name: "Published" }).click();
  await page.getByText("Chat with the published version").waitFor();
  await sendMessage(page, "Refund A7");
  await getButton(page, "Approve").click();
  await getMessageLog(page).getByText("That is done.").waitFor();
  await runChatAction(page, "Share");
  await page.getByRole("switch", { name: "Anyone with the link" }).click();
  await getButton(page, "Switch it on").waitFor();
  await expectAccessible(page, "agent-share");
  await getButton(page, "Switch it on").click();
  await getButton(page, "Switch it on").waitFor({ state: "detached" });

  const anonymousPage = await openPage(browser);
  await anonymousPage.goto(await page.getByRole("dialog").locator("code").innerText());
  await getMessageLog(anonymousPage).getByText("That is done.").waitFor();
  await sendMessage(anonymousPage, "Thank you");
  await getMessageLog(anonymousPage).getByText("You are welcome.").waitFor();
  expect(await anonymousPage.content()).not.toMatch(/private-ledger|private-prompt|Execution tree/);
  await expectAccessible(anonymousPage, "agent-shared-chat");

  await page.getByRole("switch", { name: "Anyone with the link" }).click();
  await anonymousPage.getByText("This chat is no longer shared.").waitFor();
  await page.keyboard.press("Escape");
  await page.getByRole("banner").getByRole("button", { name: /Share/ }).click();
  await anonymousPage.goto(await page.getByRole("group", { name: "Chat page" }).locator("code").innerText());
  await sendMessage(anonymousPage, "A chat of my own");
  await getMessageLog(anonymousPage).getByText("You are welcome.").waitFor();
  await anonymousPage.reload();
  await getMessageLog(anonymousPage).getByText("A chat of my own").waitFor();
});

test("a chat supports attachments, stop, tool call rejection, leave, reopen, clear and delete", async () => {
  const model = models.script({ until: () => false }, { calls: [["refund", { order: "A8" }]] }, { text: "I may not." });
  const shop = app.script({});
  const page = await openStudio(browser, app, `/workflows/${await publishRefundWorkflow(app, model.model, shop.url)}`);
  await getButton(page, "Chat").click();
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "receipt.txt", mimeType: "text/plain", buffer: Buffer.from("Paid 30 euros") });
  await sendMessage(page, "Read this");
  await getMessageLog(page).getByText("receipt.txt").waitFor();
  await expect.poll(() => JSON.stringify(model.requests), { timeout: 20_000 }).toContain("Paid 30 euros");
  await getButton(page, "Stop").click();
  await getMessageLog(page).getByText("Stopped").waitFor();

  await sendMessage(page, "Refund A8");
  await getButton(page, "Reject").click();
  await getMessageLog(page).getByText("I may not.").waitFor();
  expect(shop.requests).toEqual([]);

  await runChatAction(page, "Leave");
  await page.getByText("Chat with the draft", { exact: true }).waitFor();
  await selectOption(page, "Switch chat", /Read this/);
  await getMessageLog(page).getByText("I may not.").waitFor();
  await runChatAction(page, "Clear");
  await getButton(page, "Clear").click();
  await getMessageLog(page).waitFor({ state: "detached" });
  await runChatAction(page, "Delete");
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await page.getByRole("combobox", { name: "Switch chat" }).getByText("New chat").waitFor();
});

test("the Runs page approves a pending tool call and displays history, errors and metrics", async () => {
  const model = models.script({ calls: [["refund", { order: "A9" }]] }, { text: "Done." }, { status: 400 });
  const id = await publishRefundWorkflow(app, model.model, app.script({}).url);
  const startRun = () => app.ok("POST", `/workflows/${id}/runs`, { input: { text: "Refund A9" }, wait: true });
  await startRun();
  const page = await openStudio(browser, app, `/runs?workflowId=${id}`);
  await page.getByRole("radio", { name: "Approvals (1)" }).click();
  await getButton(page, "Approve").waitFor();
  await expectAccessible(page, "runs-approvals");
  await getButton(page, "Approve").click();
  await page.getByText("Nothing is waiting").waitFor();
  await expect.poll(() => model.requests.length, { timeout: 20_000 }).toBe(2);
  await startRun();

  await page.getByRole("radio", { name: "History" }).click();
  await page.getByRole("row", { name: /Failed/ }).waitFor();
  await page.getByRole("row", { name: /Completed/ }).waitFor();
  await expectAccessible(page, "runs-history");
  await selectOption(page, "Status", "Failed");
  await page.getByRole("row", { name: /Completed/ }).waitFor({ state: "detached" });
  await page.getByRole("radio", { name: "Figures" }).click();
  await page.getByText("50%").waitFor();
  await expectAccessible(page, "runs-figures");
  await page.getByRole("radio", { name: "Errors" }).click();
  await page
    .getByRole("row", { name: /Scripted fault/ })
    .getByRole("link")
    .click();
  await getCard(page, "Front desk").getByText("Failed").waitFor();
  await expectAccessible(page, "runs-failed");
});

test("opens a long chat at the latest message and loads earlier messages on demand", async () => {
  const draft = { format: 1, kind: "agent", nodes: [{ id: "start", type: "start" }] };
  const { id } = await app.ok("POST", "/workflows", { name: "Echo", draft });
  const chat = await app.ok("POST", `/workflows/${id}/chats`, { draft: true, title: "Long" });
  for (let count = 1; count <= 28; count++) {
    await app.ok("POST", `/workflows/${id}/chats/${chat.id}/messages?draft=true`, {
      text: `Line ${count}`,
      wait: true,
    });
  }
  const page = await openStudio(browser, app, `/workflows/${id}`);
  await getButton(page, "Chat").click();
  await selectOption(page, "Switch chat", /Long/);
  const getMessageLine = (count: number) => getMessageLog(page).getByText(`Line ${count}`, { exact: true });
  await getMessageLine(28).waitFor();
  expect(await getMessageLine(1).count()).toBe(0);
  await getButton(page, "Show earlier messages").click();
  await getMessageLine(1).waitFor();
});
