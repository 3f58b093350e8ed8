import type { Browser, Locator, Page } from "playwright-core";
import type { App } from "../../support/app.ts";
import { getButton, openStudio, selectOption } from "../support.ts";

export async function openBuilder(browser: Browser, app: App, draft: object) {
  const { id } = await app.ok("POST", "/workflows", {
    name: "Front desk",
    draft: { format: 1, kind: "voice", ...draft },
  });
  const page = await openStudio(browser, app, `/workflows/${id}`);
  await page.getByRole("button", { name: "Fit to view" }).waitFor();
  const fetchDraft = async () => (await app.ok("GET", `/workflows/${id}`)).draft;
  return { page, id, fetchDraft };
}

export const getCard = (page: Page, name: string) => page.getByRole("group", { name: new RegExp(`^\\w+: ${name}$`) });
export const getTextbox = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
export const openTab = (page: Page, name: string) => page.getByRole("tab", { name }).click();

export async function waitForSave(page: Page) {
  await page.getByRole("status", { name: "Save state" }).getByText("Saved", { exact: true }).waitFor();
}

export async function getCenter(locator: Locator) {
  const { x, y, width, height } = (await locator.boundingBox())!;
  return { x: x + width / 2, y: y + height / 2 };
}

export async function dragMouse(page: Page, from: { x: number; y: number }, to: { x: number; y: number }) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 4 });
  await page.mouse.up();
}

async function hoverSourceHandle(page: Page, name: string) {
  const sourceHandle = getCard(page, name).locator(".source");
  await sourceHandle.hover();
  return getCenter(sourceHandle);
}

export async function connectNodes(page: Page, from: string, to: string) {
  await dragMouse(page, await hoverSourceHandle(page, from), await getCenter(getCard(page, to)));
}

/**
 * Drags a connection from node `from` to the empty canvas, selects `type` in the menu and sets the new node's `name`.
 */
export async function addNodeAfter(page: Page, from: string, type: string, name: string, offsetX = 0) {
  await getButton(page, "Arrange").click();
  const sourceHandle = await hoverSourceHandle(page, from);
  await dragMouse(page, sourceHandle, { x: sourceHandle.x + offsetX, y: sourceHandle.y + 36 });
  await page.getByRole("menuitem", { name: new RegExp(`^${type}`) }).click();
  await getTextbox(page, "Name").fill(name);
}

export async function createVariable(page: Page, selectLabel: string, name: string, type: string) {
  await selectOption(page, selectLabel, "New variable…");
  await page.getByRole("dialog").getByRole("textbox", { name: "Name" }).fill(name);
  await selectOption(page, "Type", type);
  await getButton(page, "Create variable").click();
}
