import { z } from "zod";

const INVALID_ORIGIN_MESSAGE = "Expected an origin such as https://example.com, or * for all origins";

/** Normalizes a page URL or a host name to the origin that a browser sends. */
function toOrigin(input: string): string | undefined {
  if (input === "*") return input;
  const url = URL.parse(input.includes("://") ? input : `https://${input}`);
  return url && /^https?:$/.test(url.protocol) && !/\*|%2a/i.test(url.host) ? url.origin : undefined;
}

const originSchema = z
  .string()
  .trim()
  .max(300)
  .refine(toOrigin, INVALID_ORIGIN_MESSAGE)
  .overwrite((input) => toOrigin(input) ?? input);

/** Settings for anonymous access to a workflow through the widget or a shared chat. */
export const sharingSchema = z.strictObject({
  enabled: z.boolean(),
  origins: z.array(originSchema).max(100),
  /** The maximum count of calls or chat turns that one anonymous user may start per minute. */
  perMinute: z.int().min(1).max(600),
  maxConcurrent: z.int().min(1).max(1000),
});

export type Sharing = z.infer<typeof sharingSchema>;

export const DEFAULT_SHARING: Sharing = { enabled: false, origins: [], perMinute: 10, maxConcurrent: 10 };
