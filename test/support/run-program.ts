import { execFile } from "node:child_process";
import { resolvePackagePath } from "../../cli/package-root.ts";

/** The bundled CLI, as published. It starts in a third of the CPU time of `cli/main.ts`. Requires a built test. */
export const CLI_PATH = resolvePackagePath("dist/cli/main.js");

/** Runs `program`, and returns its exit code and its concatenated stdout and stderr. */
export function runProgram(program: string, args: string[], options: { cwd: string; env?: NodeJS.ProcessEnv }) {
  return new Promise<{ code: unknown; output: string }>((resolve) =>
    execFile(program, args, options, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, output: stdout + stderr }),
    ),
  );
}
