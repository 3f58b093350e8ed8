import { z } from "zod";

/** One page of a paginated list. `cursor` is null on the last page. */
export type Page<Item> = { items: Item[]; cursor: string | null };

export function createPageSchema<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; cursor: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), cursor: z.string().nullable() });
}

export const pageQuerySchema = z.object({
  cursor: z.string().max(200).optional(),
  limit: z.coerce.number().int().min(1).max(200).default(50),
});

/** Pagination query for lists whose cursor is the last item's number. */
export const numberedPageQuerySchema = pageQuerySchema.extend({
  cursor: z
    .string()
    .regex(/^\d{1,16}$/, "Expected the cursor returned with the previous page")
    .transform(Number)
    .optional(),
});

/** Fetches `limit + 1` items to detect whether there is a next page. */
export async function fetchPage<Query extends { limit: number }, Item>(
  query: Query,
  listItems: (query: Query) => Promise<Item[]>,
  getCursor: (item: Item) => string | number,
): Promise<Page<Item>> {
  const rows = await listItems({ ...query, limit: query.limit + 1 });
  const items = rows.slice(0, query.limit);
  const lastItem = items.at(-1);
  return { items, cursor: lastItem && rows.length > items.length ? String(getCursor(lastItem)) : null };
}
