import { existsSync } from "node:fs";

const TMPFS_DIRECTORY = "/dev/shm";

/** Moves the local runtime's storage to tmpfs, if available, to exclude disk I/O from measurements. */
export function enableTmpfsStorage(): void {
  if (existsSync(TMPFS_DIRECTORY)) process.env.TMPDIR = TMPFS_DIRECTORY;
}
