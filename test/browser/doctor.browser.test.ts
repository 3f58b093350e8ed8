import { expect, onTestFinished, test } from "vitest";
import { startGemini } from "../mocks/gemini/server.ts";
import { startApp } from "../support/app.ts";
import { buildGymDocument } from "../voice/call/documents.ts";
import { expectAccessible, launchBrowser, openStudio } from "./support.ts";

test("Run checks reports passing checks and the workflow that uses a retired model", async () => {
  const gemini = await startGemini();
  const [app, browser] = await Promise.all([startApp(gemini.settings), launchBrowser()]);
  onTestFinished(async () => void (await Promise.all([browser.close(), app.stop(), gemini.stop()])));
  await app.ok("POST", "/workflows", {
    name: "Front desk",
    draft: buildGymDocument({ director: { model: "openai/gpt-5" } }),
  });

  const page = await openStudio(browser, app, "/settings");
  await page.getByRole("button", { name: "Run checks" }).click();
  const getRowText = (text: string) => page.getByRole("listitem").filter({ hasText: text }).innerText();
  expect(await getRowText("gemini-3.8-live")).toContain("Works");
  expect(await getRowText("openai/gpt-5")).toMatch(/Failed.*shut down.*Front desk/s);
  await page.getByText("Shutdown dates").scrollIntoViewIfNeeded();
  await expectAccessible(page, "doctor");
});
