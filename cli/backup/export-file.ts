import { createReadStream, createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { type ExportPage, exportPageSchema } from "../../worker/api/schemas/backup.ts";
import { assertSupportedFormat, isFormatVersionError } from "../../worker/graph/format.ts";

const GZIP_MAGIC_BYTE = 0x1f;

/**
 * Writes gzipped JSON Lines, one page per line, with mode 0600. A temporary file is renamed to `file` on completion.
 */
export async function writePages(file: string, pages: AsyncIterable<ExportPage>): Promise<void> {
  async function* serializePages(): AsyncGenerator<string> {
    for await (const page of pages) yield `${JSON.stringify(page)}\n`;
  }
  const temporaryPath = `${file}.${process.pid}.partial`;
  try {
    await pipeline(serializePages, createGzip(), createWriteStream(temporaryPath, { mode: 0o600, flush: true }));
    await rename(temporaryPath, file);
  } finally {
    await rm(temporaryPath, { force: true });
  }
}

/**
 * Reads the pages of a gzipped export file. Also accepts an uncompressed file, because browsers and file managers may
 * decompress a download.
 */
export async function* readPages(file: string): AsyncGenerator<ExportPage> {
  const [head] = await createReadStream(file, { end: 0 }).toArray();
  const bytes = createReadStream(file);
  const text = head?.[0] === GZIP_MAGIC_BYTE ? createGunzip() : new PassThrough();
  // The rejection is ignored because the read loop below throws the same error.
  pipeline(bytes, text).catch(() => {});
  let isComplete = false;
  try {
    for await (const line of createInterface({ input: text, crlfDelay: Number.POSITIVE_INFINITY })) {
      if (!line.trim()) continue;
      const fields = JSON.parse(line.trim());
      assertSupportedFormat("The export", fields);
      const page = exportPageSchema.parse(fields);
      isComplete = page.cursor === null;
      yield page;
    }
  } catch (error) {
    if (isFormatVersionError(error as Error)) throw error;
    isComplete = false;
  }
  if (!isComplete)
    throw new Error(
      `${file} is not a complete export: it is corrupt, truncated, or was not created by callsheet export.`,
    );
}
