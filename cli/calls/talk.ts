import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { LIMITS } from "../../worker/graph/limits.ts";
import type { CallerInput } from "../../worker/voice/history.ts";
import { resolveServer } from "../api-client.ts";
import { formatJsonLine, stripControlCharacters } from "../format.ts";
import type { CallOptions, TextSession, TurnSummary } from "./text-session.ts";

export interface TalkOptions extends CallOptions {
  server?: string;
  draft?: boolean;
  mocks?: string;
  save?: string;
  json?: boolean;
}

async function startSession(workflow: string, options: TalkOptions): Promise<TextSession> {
  if (workflow.endsWith(".json") || (!options.server && existsSync(workflow))) {
    return (await import("./local-session.ts")).startLocalSession(workflow, options);
  }
  if (options.mocks || options.save) throw new Error("--mocks and --save require a workflow file.");
  return (await import("./remote-session.ts")).startRemoteSession(resolveServer(options.server), workflow, options);
}

export async function runInteractiveCall(workflow: string, options: TalkOptions): Promise<void> {
  const session = await startSession(workflow, options);
  const isInteractive = process.stdin.isTTY;
  const output = isInteractive ? process.stderr : undefined;
  const readline = createInterface({ input: process.stdin, output, prompt: "You:   ", crlfDelay: Infinity });
  let lastTurn = session.greetingTurn;
  function printTurn(): void {
    for (const text of options.json ? [formatJsonLine(lastTurn)] : formatTurn(lastTurn).map(stripControlCharacters))
      console.log(text);
    if (lastTurn.outcome === "error") process.exitCode = 1;
  }
  try {
    printTurn();
    if (lastTurn.ended) return;
    readline.prompt();
    for await (const inputLine of readline) {
      const text = inputLine.trim();
      if (text) {
        if (!isInteractive && !options.json) console.log(`You:   ${stripControlCharacters(text)}`);
        lastTurn = await session.submitTurn(parseInput(text));
        printTurn();
      }
      if (lastTurn.ended) break;
      if (isInteractive) readline.prompt();
    }
  } finally {
    readline.close();
    await session.hangUp();
  }
}

function parseInput(text: string): CallerInput {
  if (text.length > LIMITS.turnCharacters)
    throw new Error(`The turn has ${text.length} characters; the maximum is ${LIMITS.turnCharacters}.`);
  const digits = /^\/keys\s+([0-9*#]+)$/.exec(text)?.[1];
  return digits ? { digits } : { text };
}

function formatTurn({ path, said: agentLines, notices, transfer, outcome }: TurnSummary): string[] {
  return [
    ...(path.length > 0 ? [`       [${path.join(" > ")}]`] : []),
    ...agentLines.map((text) => `Agent: ${text}`),
    ...notices.map((message) => `Note:  ${message}`),
    ...(transfer ? [`Note:  Transferred to ${transfer}.`] : []),
    ...(outcome === null ? [] : [`The call ended as ${outcome}.`]),
  ];
}
