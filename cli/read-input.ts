import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";

/** The exit code for input that cannot be read or parsed. Validation errors exit with 1. */
export const EXIT_INPUT_ERROR = 2;

/** Reads `file`, or standard input if `file` is `-`. */
export function readInput(file: string): Promise<Uint8Array> {
  return file === "-" ? buffer(process.stdin) : readFile(file);
}
