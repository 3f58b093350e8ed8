import { Command } from "commander";
import manifest from "../package.json" with { type: "json" };
import { getErrorMessage } from "../worker/primitives/errors.ts";
import { buildCommand } from "./commands/build.ts";
import { deployCommand } from "./commands/deploy.ts";
import { devCommand } from "./commands/dev.ts";
import { doctorCommand } from "./commands/doctor.ts";
import { exportCommand } from "./commands/export.ts";
import { importCommand } from "./commands/import.ts";
import { pullCommand } from "./commands/pull.ts";
import { pushCommand } from "./commands/push.ts";
import { restoreCommand } from "./commands/restore.ts";
import { startCommand } from "./commands/start.ts";
import { talkCommand } from "./commands/talk.ts";
import { testCommand } from "./commands/test.ts";
import { validateCommand } from "./commands/validate.ts";

const program = new Command("callsheet").description(manifest.description).version(manifest.version);
program.addCommand(startCommand);
program.addCommand(deployCommand);
program.addCommand(validateCommand);
program.addCommand(importCommand);
program.addCommand(pullCommand);
program.addCommand(pushCommand);
program.addCommand(testCommand);
program.addCommand(talkCommand);
program.addCommand(doctorCommand);
program.addCommand(exportCommand);
program.addCommand(restoreCommand);
program.addCommand(devCommand);
program.addCommand(buildCommand);

try {
  await program.parseAsync();
} catch (error) {
  program.error(`callsheet: ${getErrorMessage(error)}`);
}
