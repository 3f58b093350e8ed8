import { Buffer } from "node:buffer";
import { z } from "zod";
import { type Section, takeWithinPageSize } from "./section.ts";

const FILES_PER_PAGE = 200;

const fileSchema = z.strictObject({
  key: z.string().min(1).max(1024),
  type: z.string().optional(),
  base64: z.string(),
});

type File = z.infer<typeof fileSchema>;

/** All R2 objects: call logs, recordings, uploads, webhook bodies and cached TTS audio. */
export const fileSection: Section<File> = {
  name: "files",
  item: fileSchema,
  async read({ BUCKET }, after) {
    const { objects, truncated } = await BUCKET.list({ startAfter: after || undefined, limit: FILES_PER_PAGE });
    const pageObjects = takeWithinPageSize(objects);
    const files = await Promise.all(pageObjects.map(({ key }) => readFile(BUCKET, key)));
    const hasMore = truncated || pageObjects.length < objects.length;
    return { items: files.flat(), after: hasMore ? (pageObjects.at(-1)?.key ?? after) : undefined };
  },
  async write({ BUCKET }, files) {
    const puts = files.map(({ key, type, base64 }) =>
      BUCKET.put(key, Buffer.from(base64, "base64"), {
        httpMetadata: { contentType: type },
        onlyIf: { etagDoesNotMatch: "*" },
      }),
    );
    return (await Promise.all(puts)).filter(Boolean).length;
  },
};

/** Reads the R2 object `key`. Returns an empty array if the object was deleted after it was listed. */
async function readFile(bucket: R2Bucket, key: string): Promise<File[]> {
  const object = await bucket.get(key);
  if (!object) return [];
  const base64 = Buffer.from(await object.arrayBuffer()).toString("base64");
  return [{ key, type: object.httpMetadata?.contentType, base64 }];
}
