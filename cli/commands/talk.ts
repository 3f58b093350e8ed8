import { Command } from "commander";
import { createServerOption } from "../api-client.ts";
import type { TalkOptions } from "../calls/talk.ts";
import { runWithErrorReporting } from "../errors.ts";

export const talkCommand = new Command("talk")
  .description("make a text call: a line is a turn, and /keys 12# presses keys; exits 1 if the call ends in error")
  .argument(
    "<workflow>",
    "a file, whose tools are mocked, or the id or name of a server's workflow, whose tools are real",
  )
  .option("--var <name=value...>", "give input variables")
  .option("--now <instant>", "fix the call's clock")
  .option("--draft", "on a server, call the draft")
  .option("--mocks <scenario>", "on a file, answer tools and transfers as this scenario file does")
  .option("--save <file>", "on a file, write the call to a new scenario file")
  .option("--json", "print each turn as a line of JSON")
  .addOption(createServerOption())
  .action((workflow: string, options: TalkOptions) =>
    runWithErrorReporting(options.json, async () =>
      (await import("../calls/talk.ts")).runInteractiveCall(workflow, options),
    ),
  );
