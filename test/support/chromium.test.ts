import { join } from "node:path";
import { chromium } from "playwright-core";
import { beforeEach, expect, test, vi } from "vitest";
import { ensureChromium } from "./chromium.ts";

const SHELL_PATH = join("/bin", "chromium-headless-shell");
const APT_PATH = join("/bin", "apt-get");

beforeEach(() => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  return () => warn.mockRestore();
});

/**
 * Creates a fake `Host`. `installedPaths` maps a program to the file that its `install` command creates. Other programs
 * fail.
 */
function createHost(paths: string[], isRoot = false, installedPaths: Record<string, string> = {}) {
  const runCommand = vi.fn(([program, ...args]: string[]) => {
    const installedPath = installedPaths[program!];
    if (installedPath && args.includes("install")) paths.push(installedPath);
    return installedPath !== undefined;
  });
  return { env: { PATH: "/bin" }, isRoot, fileExists: (path: string) => paths.includes(path), runCommand };
}

test("ensureChromium prefers CHROMIUM_PATH, then the headless shell, and installs nothing", () => {
  const host = createHost([join("/bin", "chromium"), SHELL_PATH, "/opt/browser"]);
  expect(ensureChromium(host)).toBe(SHELL_PATH);
  expect(ensureChromium({ ...host, env: { ...host.env, CHROMIUM_PATH: "/opt/browser" } })).toBe("/opt/browser");
  expect(() => ensureChromium({ ...host, env: { CHROMIUM_PATH: "/missing" } })).toThrow('CHROMIUM_PATH is "/missing"');
  expect(host.runCommand).not.toHaveBeenCalled();
});

test("ensureChromium uses apt-get only as root, and otherwise Playwright's installer", () => {
  const installedPaths = { "apt-get": SHELL_PATH, [process.execPath]: chromium.executablePath() };
  expect(ensureChromium(createHost([APT_PATH], true, installedPaths))).toBe(SHELL_PATH);
  expect(ensureChromium(createHost([APT_PATH], false, installedPaths))).toBe(chromium.executablePath());
});

test("ensureChromium falls back to Playwright's installer when apt-get fails", () => {
  const host = createHost([APT_PATH], true, { [process.execPath]: chromium.executablePath() });
  expect(ensureChromium(host)).toBe(chromium.executablePath());
});

test("ensureChromium lists the failed commands and CHROMIUM_PATH when every installer fails", () => {
  expect(() => ensureChromium(createHost([APT_PATH], true))).toThrow(
    /apt-get install.*playwright-core.*CHROMIUM_PATH/s,
  );
});
