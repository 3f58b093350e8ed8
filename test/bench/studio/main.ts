import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { buildIfStale } from "../../../cli/build.ts";
import { validateVoice } from "../../../worker/voice/validator/validate.ts";
import { measureFirstLoadBytes } from "../../browser/first-load.ts";
import { launchBrowser } from "../../browser/support.ts";
import { startApp } from "../../support/app.ts";

const NODE_COUNT = 500;
/** ID of a mid-tree node with three or four edges. The start node has 50. */
const TYPICAL_NODE_ID = "n125";
const PAGE_LOAD_COUNT = 5;
const TYPED_TEXT = "and is there anything else that I can do for you today";

/** Builds a binary-tree workflow without positions. Every fifth node also has an edge to the start. */
function buildLargeWorkflow(count: number): any {
  const indexes = Array.from({ length: count }, (_, index) => index);
  const nodes = indexes.map((index) =>
    2 * index + 1 < count
      ? {
          id: `n${index}`,
          type: "conversation",
          firstMessage: `Question ${index}, {{name}}?`,
          extract: ["name", "score"],
        }
      : { id: `n${index}`, type: "end", message: `Goodbye from ${index}.` },
  );
  const branches = indexes.slice(1).map((index) => ({
    from: `n${(index - 1) >> 1}`,
    to: `n${index}`,
    ...(index % 2 ? { type: "equation", condition: `{{score}} > ${index}` } : { type: "else" }),
  }));
  const backEdges = indexes
    .filter((index) => index % 5 === 4 && 2 * index + 1 < count)
    .map((index) => ({ from: `n${index}`, to: "n0", type: "prompt", condition: "Start again", examples: ["again"] }));
  const variables = [
    { name: "name", type: "name" },
    { name: "score", type: "integer" },
  ];
  return { format: 1, kind: "voice", start: "n0", variables, nodes, edges: [...branches, ...backEdges] };
}

const computePercentile = (values: number[], quantile: number) =>
  Math.round(values.toSorted((left, right) => left - right)[Math.floor((values.length - 1) * quantile)]! * 10) / 10;
const toKilobytes = (bytes: number) => Math.round(bytes / 100) / 10;

/**
 * Measures the page's initial load size in KB. Excludes the builder's forms, validator and text editor, which load
 * after the canvas renders.
 */
async function measureLoadKb(path: string, selector: string) {
  const page = await browser.newPage();
  const bytes = await measureFirstLoadBytes(page, `${app.origin}${path}#token=${app.token}`, selector);
  await page.close();
  return toKilobytes(bytes);
}

/** Measures the time from navigation start, with an empty cache, to the frame after `selector` is first visible. */
async function measurePageLoad(path: string, selector: string) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" });
  await context.request.post(`${app.origin}/api/session`, {
    data: { token: app.token },
    headers: { origin: app.origin },
  });
  await context.addInitScript(`window.opened = new Promise((done) => {
    const look = () => document.querySelector(${JSON.stringify(selector)})?.checkVisibility({ visibilityProperty: true })
      ? requestAnimationFrame(() => done(performance.now()))
      : requestAnimationFrame(look);
    look();
  })`);
  const page = await context.newPage();
  const devtools = await context.newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  await page.goto(app.origin + path);
  const ms = await page.evaluate<number>("opened");
  const { metrics } = await devtools.send("Performance.getMetrics");
  const busyMs = metrics.find(({ name }) => name === "TaskDuration")!.value * 1000;
  return { page, ms, busyMs };
}

async function measureDragFps(page: Page, id: string) {
  const { x, y, width, height } = (await page.locator(`[data-id=${id}].react-flow__node`).boundingBox())!;
  const [left, top] = [x + width / 2, y + height / 2];
  await page.mouse.move(left, top);
  await page.mouse.down();
  await page.mouse.move(left + 4, top, { steps: 2 });
  await page.evaluate(
    `window.times = []; (function tick() { times.push(performance.now()); window.ticking = requestAnimationFrame(tick); })()`,
  );
  await page.mouse.move(left + 160, top + 40, { steps: 120 });
  const times = await page.evaluate<number[]>("cancelAnimationFrame(ticking), times");
  await page.mouse.up();
  return Math.round(((times.length - 1) * 1000) / (times.at(-1)! - times[0]!));
}

/** Measures the time from each keydown to the end of the frame that renders it. */
async function measureKeystrokeLatencies(page: Page) {
  await page.locator("[data-id=n0].react-flow__node").click();
  await page.getByRole("textbox", { name: "First message" }).click();
  await page.evaluate(`window.delays = []; addEventListener("keydown", ({ timeStamp }) =>
    requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - timeStamp))), true)`);
  await page.keyboard.type(TYPED_TEXT, { delay: 100 });
  return page.evaluate<number[]>("delays");
}

function measureValidationMs(count: number) {
  const document = buildLargeWorkflow(count);
  const runs = Array.from({ length: 15 }, () => {
    const start = performance.now();
    validateVoice(document);
    return performance.now() - start;
  });
  return computePercentile(runs, 0.5);
}

await buildIfStale(["client"]);
const [app, browser] = await Promise.all([startApp(), launchBrowser()]);
try {
  const { id } = await app.ok("POST", "/workflows", { name: "Large", draft: buildLargeWorkflow(NODE_COUNT) });
  const firstLoadKb = await measureLoadKb("/", "main h1");
  const builderLoadKb = await measureLoadKb(`/workflows/${id}`, ".react-flow");
  const pageLoads = [];
  for (let count = 0; count < PAGE_LOAD_COUNT; count++) {
    await pageLoads.at(-1)?.page.context().close();
    pageLoads.push(await measurePageLoad(`/workflows/${id}`, ".canvas-card"));
  }
  const { page } = pageLoads.at(-1)!;
  const hubDragFps = await measureDragFps(page, "n0");
  const delays = await measureKeystrokeLatencies(page);
  await page.getByRole("button", { name: "Find a node" }).click();
  await page.getByRole("combobox", { name: "Search nodes" }).fill(TYPICAL_NODE_ID);
  await page.keyboard.press("Enter");
  await page.locator(`[data-id=${TYPICAL_NODE_ID}].react-flow__node`).hover();
  const dragFps = await measureDragFps(page, TYPICAL_NODE_ID);
  await page.getByRole("button", { name: "Fit to view" }).click();
  await page
    .locator(".react-flow__node")
    .nth(NODE_COUNT - 1)
    .waitFor();

  const results = {
    nodes: NODE_COUNT,
    openMs: computePercentile(
      pageLoads.map(({ ms }) => ms),
      0.5,
    ),
    openMainThreadMs: computePercentile(
      pageLoads.map(({ busyMs }) => busyMs),
      0.5,
    ),
    dragFps,
    hubDragFps,
    zoomedOutDragFps: await measureDragFps(page, TYPICAL_NODE_ID),
    keystrokeP50Ms: computePercentile(delays, 0.5),
    keystrokeP95Ms: computePercentile(delays, 0.95),
    validate500Ms: measureValidationMs(500),
    validate2000Ms: measureValidationMs(2000),
    firstLoadKb,
    builderLoadKb,
    widgetKb: toKilobytes(gzipSync(await (await fetch(`${app.origin}/widget.js`)).bytes()).length),
  };
  console.table(results);
  console.log(JSON.stringify(results));
} finally {
  await Promise.all([browser.close(), app.stop()]);
}
