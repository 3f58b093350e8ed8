import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";

/**
 * Navigates to `url` and returns the gzipped size, in bytes, of the scripts requested before `selector` first matched.
 */
export async function measureFirstLoadBytes(page: Page, url: string, selector: string) {
  await page.addInitScript(`window.appeared = new Promise((done) => new MutationObserver(() =>
    document.querySelector(${JSON.stringify(selector)}) && done(performance.now())).observe(document, { childList: true, subtree: true }))`);
  await page.goto(url);
  const requestedUrls = await page.evaluate<string[]>(`appeared.then((at) =>
    performance.getEntriesByType("resource").filter(({ startTime }) => startTime < at).map(({ name }) => name))`);
  const scripts = requestedUrls.filter((name) => name.endsWith(".js"));
  const bodies = await Promise.all(scripts.map(async (name) => (await fetch(name)).bytes()));
  return bodies.reduce((sum, body) => sum + gzipSync(body).length, 0);
}
