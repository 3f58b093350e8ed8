import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { synthesizeWav } from "../mocks/audio/utterance.ts";
import { listenOnLoopback } from "../mocks/loopback.ts";
import { type OpenAiMock, startOpenAi } from "../mocks/openai/server.ts";
import { type App, startApp } from "../support/app.ts";
import { waitUntil } from "../support/wait-until.ts";
import { buildGymWorkflow, QUESTION } from "./gym.ts";
import { clickButton, expectAccessible, launchBrowser, openPage, openStudio, waitForToast } from "./support.ts";

const ANSWER = "I am forty two";
const LONG_GREETING = `${QUESTION} ${"While you think, let me tell you all about our classes and our sauna. ".repeat(12)}The end.`;

const tempDirectory = mkdtempSync(join(tmpdir(), "callsheet-microphone-"));
let openai: OpenAiMock;
let app: App;
let browser: Browser;
let site: Awaited<ReturnType<typeof listenOnLoopback>>;

beforeAll(async () => {
  openai = await startOpenAi();
  openai.registerIntent(ANSWER, { values: { age: 42 } });
  const microphoneFile = join(tempDirectory, "caller.wav");
  writeFileSync(microphoneFile, await synthesizeWav([2500, ANSWER, 2000]));
  [app, browser] = await Promise.all([startApp(openai.settings), launchBrowser({ microphoneFile })]);
  // Serves a third-party page with a strict CSP and the script tag from the `tag` query parameter.
  site = await listenOnLoopback(
    createServer((request, response) => {
      const policy = `default-src 'self'; script-src ${app.origin}; connect-src ${app.origin} ${app.origin.replace("http", "ws")}; require-trusted-types-for 'script'`;
      const tag = new URL(request.url!, app.origin).searchParams.get("tag");
      response.writeHead(200, { "content-type": "text/html", "content-security-policy": policy });
      response.end(`<!doctype html><html lang="en"><title>Gym</title>${tag}<main><h1>Riverside gym</h1></main></html>`);
    }),
  );
});

afterAll(async () => {
  await Promise.all([browser.close(), app.stop(), openai.stop(), site.stop()]);
  rmSync(tempDirectory, { recursive: true });
});

const buildScriptTag = (id: string, extraAttributes = "") =>
  `<script src="${app.origin}/widget.js" data-workflow="${id}" ${extraAttributes} async></script>`;
const publishSharedWorkflow = (draft: object) =>
  app.publish(draft, { sharing: { enabled: true, origins: [site.origin] } });

async function openWidget(tag: string, widgetBrowser = browser) {
  const page = await openPage(widgetBrowser);
  const frames: any[] = [];
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) =>
      frames.push(typeof payload === "string" ? JSON.parse(payload) : { type: "audio" }),
    ),
  );
  await page.goto(`${site.origin}/?${new URLSearchParams({ tag })}`);
  await clickButton(page, "Talk to us");
  const waitForText = (text: string | RegExp) => page.getByRole("dialog").getByText(text).first().waitFor();
  const waitForCallId = async (): Promise<string> =>
    (await waitUntil(() => frames.find(({ type }) => type === "ready"))).callId;
  return { page, frames, waitForText, waitForCallId };
}

test("the widget is under 15 KB gzipped", async () => {
  const script = await (await fetch(`${app.origin}/widget.js`)).text();
  expect(script).toContain("callsheet-widget");
  expect(gzipSync(script).length).toBeLessThan(15_000);
});

test("a cross-origin user interrupts the greeting and receives a reply", async () => {
  const id = await publishSharedWorkflow(buildGymWorkflow(LONG_GREETING));
  const { frames, waitForText, waitForCallId } = await openWidget(
    buildScriptTag(id, `data-variables='{"branch": "riverside"}'`),
  );
  await waitForText("At 42 you can join the riverside gym.");
  await waitForText("Call ended");
  const { outcome, transcript, events } = await app.ok("GET", `/calls/${await waitForCallId()}`);
  expect(outcome).toBe("qualified");
  expect(events.find(({ type }: any) => type === "agent")).toMatchObject({ interrupted: true });
  expect(JSON.stringify(transcript)).not.toContain("The end.");
  expect(transcript).toContainEqual({ role: "caller", text: expect.stringMatching(/forty two/i) });
  const frameTypes = new Set(frames.map(({ type }) => type));
  expect([...frameTypes]).toEqual(expect.arrayContaining(["audio", "clear"]));
  expect(frameTypes.has("event")).toBe(false);
  expect(openai.getProtocolErrors()).toEqual([]);
});

test("accepts text and DTMF input across a reconnect when microphone permission is denied", async () => {
  const denyingBrowser = await launchBrowser({ denyMicrophone: true });
  onTestFinished(() => denyingBrowser.close());
  const { page, frames, waitForText, waitForCallId } = await openWidget(
    buildScriptTag(await publishSharedWorkflow(buildGymWorkflow())),
    denyingBrowser,
  );
  await waitForText("The microphone is blocked");
  await waitForText(QUESTION);
  await page.keyboard.type("<b>price</b>?\n");
  await waitForText("<b>price</b>?");
  await waitForText("thirty pounds");
  await clickButton(page, "Keypad");
  await expectAccessible(page, "widget");
  await app.abortDurableObject("CALL", await waitForCallId());
  await waitUntil(() => frames.filter(({ type }) => type === "ready").length === 2);
  // Wait for the reprompt, because DTMF digits sent before it are not treated as its answer.
  await waitUntil(async () => {
    const { events } = await app.ok("GET", `/calls/${await waitForCallId()}`);
    return events.some(({ type, turn, text }: any) => type === "agent" && turn === 1 && text === QUESTION);
  });
  for (const key of "17#") await clickButton(page, key);
  await waitForText("Please call back with a parent.");
  await waitForText("thirty pounds");
  await waitForText("Call ended");
});

test("rejects the embedded widget until its origin is allowed, then supports mute and hangup", async () => {
  // Use the Behavior prompt, which never ends a call, so that audio sent before muting cannot end it.
  const workflow = await app.ok("POST", "/workflows", {
    name: "Gym",
    draft: buildGymWorkflow(),
    behavior: { firstMessage: LONG_GREETING },
  });
  const studio = await openStudio(browser, app, `/workflows/${workflow.id}`);
  await clickButton(studio, "Share");
  await studio.getByRole("switch", { name: "Public use" }).click();
  await studio.getByText("Add your site above").waitFor();
  await clickButton(studio, "Copy the script tag");
  await waitForToast(studio, "Copied");
  const { page, waitForText, waitForCallId } = await openWidget(
    await studio.evaluate<string>("navigator.clipboard.readText()"),
  );
  await waitForText("may not be allowed from this site");

  await studio.getByLabel("Allowed sites").fill(`${site.origin}/pricing`);
  await clickButton(studio, "Add");
  await studio.getByRole("button", { name: `Remove ${site.origin}`, exact: true }).waitFor();
  await expectAccessible(studio, "share");
  await clickButton(page, "Call again");
  await clickButton(page, "Mute");
  await page.getByRole("button", { name: "Mute", pressed: true }).waitFor();
  const id = await waitForCallId();
  await clickButton(page, "Hang up");
  expect(await waitUntil(async () => (await app.ok("GET", `/calls/${id}`)).outcome)).toBe("hang-up");
});

test("a test call with an API key streams audio and displays the turn's latency breakdown", async () => {
  const page = await openStudio(browser, app, `/workflows/${await app.publish(buildGymWorkflow(LONG_GREETING))}`);
  await clickButton(page, "Test call");
  await clickButton(page, "Call by voice");
  const log = page.getByRole("log", { name: "Conversation" });
  await log.getByText("Interrupted", { exact: true }).waitFor();
  // The log scrolls as events arrive, so a click before the last event can miss its target.
  await log.getByText("qualified").waitFor();
  await log.getByText("Went to Welcome").click();
  await log.getByText("Detecting the pause").waitFor();
  expect(await log.innerText()).toMatch(/forty two.*Detecting the pause/is);
  expect(await log.getByText("At 42 you can join the town gym.").count()).toBe(1);
  await expectAccessible(page, "test-call-audio");
});
