import { mkdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import type { App } from "../support/app.ts";
import { ensureChromium } from "../support/chromium.ts";

/**
 * Chromium features to disable. The omnibox WebUI pages load in each new window and add 50% to the studio's load cost.
 * This list overrides Playwright's, so it repeats the relevant entries from that list.
 */
const DISABLED_FEATURES = [
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  "PreloadTopChromeWebUI",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsUpgrades",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
];

/**
 * Launches Chromium, once per test file. The fake microphone loops the WAV file `microphoneFile`, or beeps by default.
 */
export function launchBrowser({
  microphoneFile,
  denyMicrophone,
}: {
  microphoneFile?: string;
  denyMicrophone?: boolean;
} = {}) {
  // The headless shell ignores a context's microphone permission, so a flag answers the prompt.
  const prompt = `--use-fake-ui-for-media-stream${denyMicrophone ? "=deny" : ""}`;
  const file = microphoneFile ? [`--use-file-for-fake-audio-capture=${microphoneFile}`] : [];
  const args = [`--disable-features=${DISABLED_FEATURES}`, "--process-per-site", "--use-fake-device-for-media-stream"];
  return chromium.launch({ executablePath: ensureChromium(), args: [...args, prompt, ...file] });
}

/**
 * Opens a page in an isolated context that closes when the test ends. An uncaught error or Content Security Policy
 * violation fails the test.
 */
export async function openPage(browser: Browser, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    permissions: ["clipboard-read", "clipboard-write"],
    reducedMotion: "reduce",
    locale: "en-US",
    ...options,
  });
  context.setDefaultTimeout(20_000);
  const pageErrors: string[] = [];
  context.on("weberror", (webError) => pageErrors.push(webError.error().stack || webError.error().message));
  await context.exposeFunction("reportViolation", (violation: string) => pageErrors.push(violation));
  await context.addInitScript(`addEventListener("securitypolicyviolation", (event) =>
    reportViolation(event.violatedDirective + " refused " + event.blockedURI + " in " + event.sourceFile))`);
  onTestFinished(async () => {
    await context.close();
    expect(pageErrors).toEqual([]);
  });
  return context.newPage();
}

/** Opens the studio at `path`, authenticated by `app.token` in the URL fragment. */
export async function openStudio(browser: Browser, app: App, path = "/", options?: BrowserContextOptions) {
  const page = await openPage(browser, { baseURL: app.origin, ...options });
  await page.goto(`${path}#token=${app.token}`);
  await page.locator("#root > *").first().waitFor({ state: "attached" });
  return page;
}

/** Returns the serious and critical axe violations on the current page. */
async function getSeriousViolations(page: Page, runOnly?: string[]): Promise<string[]> {
  if (!(await page.evaluate(`"axe" in window`))) {
    await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  }
  // Skip `region`: it is one of the slowest rules, and its violations are never serious.
  const rules = { region: { enabled: false } };
  const options = JSON.stringify({ runOnly, rules, resultTypes: ["violations"], selectors: false, preload: false });
  const violations = await page.evaluate<any>(`axe.run(${options}).then(({ violations }) => violations)`);
  return violations
    .filter(({ impact }: any) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }: any) => nodes.map((node: any) => `${id}: ${node.html}\n${node.failureSummary}`));
}

/**
 * Runs axe in both color schemes. If `SCREENSHOTS` is a directory path, also saves screenshots at two viewport sizes.
 */
export async function expectAccessible(page: Page, name: string) {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const directory = process.env.SCREENSHOTS;
    if (directory) {
      mkdirSync(directory, { recursive: true });
      for (const [width, height] of [
        [1920, 1080],
        [1280, 800],
      ] as const) {
        await page.setViewportSize({ width, height });
        await page.screenshot({ path: join(directory, `${name}-${colorScheme}-${width}.png`), animations: "disabled" });
      }
    }
    // The themes differ only in color, so the dark theme needs only the contrast rule.
    const rules = colorScheme === "dark" ? ["color-contrast"] : undefined;
    expect(await getSeriousViolations(page, rules), `${name}, ${colorScheme}`).toEqual([]);
  }
}

export async function selectOption(page: Page, label: string, option: string | RegExp) {
  await page.getByRole("combobox", { name: label, exact: true }).click();
  await page.getByRole("option", { name: option }).click();
}

/**
 * Waits for a visible toast. Radix also copies a toast's text into a live region for about a second, so a page-wide
 * `getByText` matches one element or two depending on timing, and fails in strict mode.
 */
export function waitForToast(page: Page, text: string | RegExp): Promise<void> {
  return page.getByRole("region", { name: "Notifications" }).locator("li").filter({ hasText: text }).waitFor();
}

export const getButton = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
export const clickButton = (page: Page, name: string | RegExp) => getButton(page, name).click();
