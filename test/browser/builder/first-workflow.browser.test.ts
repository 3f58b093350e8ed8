import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type App, startApp } from "../../support/app.ts";
import { expectAccessible, getButton, launchBrowser, openStudio, selectOption, waitForToast } from "../support.ts";
import {
  addNodeAfter,
  connectNodes,
  createVariable,
  getCard,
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

async function sendMessageAndWait(page: Page, text: string, expectedReply: string) {
  await getTextbox(page, "Message").fill(text);
  await page.keyboard.press("Enter");
  await page.getByRole("log").getByText(expectedReply).first().waitFor();
}

test("builds a workflow from Blank, fixes a validation error, then publishes, calls and disables it", async () => {
  const plans = app.script({ json: { plan: { title: "Gold", price: 30 } } });
  const page = await openStudio(browser, app);
  await page.getByRole("button", { name: /Blank/ }).first().click();

  await getCard(page, "Goodbye").click();
  await page.keyboard.press("Delete");
  await getCard(page, "Greeting").click();
  await getTextbox(page, "Name").fill("Welcome");
  await getTextbox(page, "First message").fill("Welcome to the gym. How can I help?");

  await addNodeAfter(page, "Welcome", "Collector", "Ask age");
  await createVariable(page, "Variable", "age", "Whole number");
  await getTextbox(page, "Question").fill("How old are you?");

  await addNodeAfter(page, "Ask age", "Condition", "Adult");
  await addNodeAfter(page, "Adult", "Request", "Find plan");
  await getTextbox(page, "URL").pressSequentially(`${plans.url}?age={{ag`);
  await page.getByRole("option", { name: /^age/ }).click();
  await getTextbox(page, "Sample value of age").fill("20");
  await getButton(page, "Send test request").click();
  await page.getByTitle("Store plan.title").click();
  await expectAccessible(page, "builder-request");

  await addNodeAfter(page, "Find plan", "End", "Offer");
  await getTextbox(page, "Message").fill("At {{age}} you can join on {{title}}.");
  await addNodeAfter(page, "Adult", "End", "Too young", 200);
  await getTextbox(page, "Message").fill("Please call back with a parent.");
  await getButton(page, "Arrange").click();
  await connectNodes(page, "Find plan", "Too young");

  await getButton(page, "Add Global").click();
  await getTextbox(page, "Name").fill("Hours");
  await getTextbox(page, "Keywords").fill("opening hours");
  await getTextbox(page, "First message").fill("We are open all day.");
  await getButton(page, "Arrange").click();

  await getButton(page, "Publish").click();
  await waitForToast(page, "Fix the error in Issues first");

  await page
    .getByRole("tabpanel")
    .getByRole("button", { name: /Error Adult → Find plan/ })
    .click();
  await selectOption(page, "Variable of test 1", /^age/);
  await selectOption(page, "Operator of test 1", "is at least");
  await getTextbox(page, "Value of test 1").fill("18");
  await expectAccessible(page, "builder-equation");
  await getButton(page, "Publish").click();
  await page.getByText("Live: v1").waitFor();

  await getButton(page, "Test call").click();
  await sendMessageAndWait(page, "I would like to join", "How old are you?");
  await getCard(page, "Ask age").locator("[aria-current=step]").waitFor();
  await sendMessageAndWait(page, "What are your opening hours?", "We are open all day.");
  await sendMessageAndWait(page, "thirty", "At 30 you can join on Gold.");
  expect(plans.requests.map(({ url }) => url.search)).toEqual(["?age=20", "?age=30"]);
  await getButton(page, "Close the test call").click();

  await openTab(page, "Behavior");
  await getTextbox(page, "Greeting").fill("Hello from the plain prompt.");
  await page.getByRole("switch", { name: "Enabled" }).click();
  await page.getByText("Disabled: v1").waitFor();
  await getButton(page, "Test call").click();
  await getButton(page, "Call by typing").click();
  await page.getByRole("log").getByText("Hello from the plain prompt.").waitFor();
});

test("builds and publishes a two-node workflow using only the keyboard", async () => {
  const { page, id } = await openBuilder(browser, app, { nodes: [] });
  const getFocusedLabel = () =>
    page.evaluate<string>(`(({ ariaLabel, ariaLabelledByElements, textContent }) =>
    ariaLabel ?? (ariaLabelledByElements?.[0] ?? { textContent }).textContent)(document.activeElement)`);
  async function tabToElement(name: string, key = "Tab") {
    for (let pressCount = 0; pressCount < 60; pressCount++) {
      if ((await getFocusedLabel()) === name) return;
      await page.keyboard.press(key);
    }
    throw new Error(`Element "${name}" was not focused after 60 presses of ${key}`);
  }
  const waitForFocus = (name: string) => expect.poll(getFocusedLabel, { timeout: 10_000 }).toContain(name);

  await tabToElement("Add Conversation");
  await page.keyboard.press("Enter");
  await waitForFocus("Name");
  await tabToElement("First message");
  await page.keyboard.type("Hello there.");
  await page.keyboard.press("Escape");
  await waitForFocus("Conversation: Conversation");
  await page.keyboard.press("n");
  await waitForFocus("Add a node");
  await page.keyboard.type("En");
  await waitForFocus("hang up");
  await page.keyboard.press("Enter");
  await waitForFocus("Name");
  await tabToElement("Message");
  await page.keyboard.type("Goodbye.");
  await tabToElement("Publish", "Shift+Tab");
  await page.keyboard.press("Enter");
  await page.getByText("Live: v1").waitFor();
  await waitForSave(page);

  const call = await app.dial(id);
  expect(call.said).toEqual(["Hello there."]);
  expect(await call.say("hi")).toMatchObject({ said: ["Goodbye."], ended: true });
});
