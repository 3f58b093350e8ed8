import type { z } from "zod";
import type { Env } from "../../env.ts";

/** The page size limit, which bounds a request's memory use regardless of the amount of stored data. */
export const PAGE_BYTES = 4 * 1024 * 1024;

/** `after` is the cursor of the next page, and is absent on the section's last page. */
export type SectionPage<Item> = { items: Item[]; after?: string };

/** One category of stored data in a paginated export. */
export interface Section<Item = unknown> {
  name: string;
  item: z.ZodType<Item>;
  read(env: Env, after: string): Promise<SectionPage<Item>>;
  /** Inserts missing items, leaves existing items unchanged, and returns the inserted count. */
  write(env: Env, items: Item[], from: { isThisDeployment: boolean }): Promise<number>;
}

/** Returns the leading items whose total size is within `PAGE_BYTES`, and at least one. */
export function takeWithinPageSize<Item extends { size: number }>(items: Item[]): Item[] {
  let totalBytes = 0;
  return items.filter(({ size }, index) => {
    totalBytes += size;
    return index === 0 || totalBytes <= PAGE_BYTES;
  });
}
