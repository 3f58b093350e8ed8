import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { chromium } from "playwright-core";

/** Chromium executable names, in order of preference. The headless shell uses the least CPU time. */
const EXECUTABLE_NAMES = [
  "chromium-headless-shell",
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
];
const APPLICATION_PATHS = [
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];
const INSTALL_TIMEOUT_MS = 600_000;

/** The operating system calls that `ensureChromium` makes. */
export interface Host {
  env: NodeJS.ProcessEnv;
  isRoot: boolean;
  fileExists(path: string): boolean;
  /** Returns true if the command exits with 0. */
  runCommand(command: string[]): boolean;
}

const LOCAL_HOST: Host = {
  env: process.env,
  isRoot: process.getuid?.() === 0,
  fileExists: existsSync,
  runCommand([program, ...args]) {
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    return spawnSync(program!, args, { env, stdio: "inherit", timeout: INSTALL_TIMEOUT_MS }).status === 0;
  },
};

function findOnPath({ env, fileExists }: Host, names: string[]): string | undefined {
  const directories = (env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => directories.map((directory) => join(directory, name))).find(fileExists);
}

function findChromium(host: Host): string | undefined {
  const configuredPath = host.env.CHROMIUM_PATH;
  if (configuredPath && !host.fileExists(configuredPath))
    throw new Error(`CHROMIUM_PATH is "${configuredPath}", which does not exist.`);
  return (
    configuredPath ||
    (findOnPath(host, EXECUTABLE_NAMES) ?? [...APPLICATION_PATHS, chromium.executablePath()].find(host.fileExists))
  );
}

/** Returns the installers in order of preference. Each is a sequence of commands. */
function listInstallers(host: Host): string[][][] {
  const playwrightCli = join(dirname(createRequire(import.meta.url).resolve("playwright-core/package.json")), "cli.js");
  const playwright = [[process.execPath, playwrightCli, "install", "--no-shell", "chromium"]];
  if (!host.isRoot || !findOnPath(host, ["apt-get"])) return [playwright];
  // A container usually lacks the shared libraries that Playwright's build needs, and apt-get installs them.
  const apt = [
    ["apt-get", "update", "-qq"],
    ["apt-get", "install", "-y", "-qq", "--no-install-recommends", "chromium-headless-shell"],
  ];
  return [apt, [[...playwright[0]!, "--with-deps"]]];
}

/** Returns the path of a Chromium executable, after installing one if none is found. */
export function ensureChromium(host = LOCAL_HOST): string {
  const installedPath = findChromium(host);
  if (installedPath) return installedPath;
  const attempts: string[] = [];
  for (const commands of listInstallers(host)) {
    attempts.push(commands.map((command) => command.join(" ")).join(" && "));
    console.warn(`Chromium was not found. Installing it with: ${attempts.at(-1)}`);
    const executablePath = commands.every(host.runCommand) && findChromium(host);
    if (executablePath) return executablePath;
  }
  throw new Error(
    `The browser tests require Chromium, and these commands failed to install it:\n${attempts.join("\n")}\n` +
      `Install one of ${EXECUTABLE_NAMES.join(", ")} on PATH, or set CHROMIUM_PATH to a Chromium executable.`,
  );
}
