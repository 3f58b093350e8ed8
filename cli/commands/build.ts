import { Argument, Command } from "commander";
import { buildIfStale, TARGETS, type Target } from "../build.ts";

const allTargets = Object.keys(TARGETS);

export const buildCommand = new Command("build")
  .description("build whatever has changed in a checkout")
  .addArgument(new Argument("[targets...]").choices(allTargets).default(allTargets, "all"))
  .action((targets: Target[]) => buildIfStale(targets));
