import { globSync, readFileSync } from "node:fs";

function readFileOrEmpty(path: string) {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/**
 * Returns a clock of the child's main-thread CPU time in ms, which is mostly independent of load. It returns NaN except
 * on Linux.
 */
export function createChildCpuClock(program: string) {
  const childStatPattern = new RegExp(`^\\d+ \\(${program}\\) [^Z] ${process.pid} `);
  const processDirectory = globSync("/proc/[0-9]*").find((directory) =>
    childStatPattern.test(readFileOrEmpty(`${directory}/stat`)),
  );
  return () => Number.parseFloat(readFileOrEmpty(`${processDirectory}/schedstat`)) / 1e6;
}
