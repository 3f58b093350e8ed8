import { z } from "zod";

/** The storage format version. Increment it when an older release would misread the data that a newer one writes. */
export const FORMAT_VERSION = 1;

/** Stored data has a newer format than this release supports. */
class FormatVersionError extends Error {
  override name = "FormatVersionError";
}

function isNewerFormat(format: unknown, maxFormat = FORMAT_VERSION): format is number {
  return typeof format === "number" && format > maxFormat;
}

function buildFormatErrorMessage(label: string, format: number, maxFormat = FORMAT_VERSION): string {
  return `${label} is in format ${format}, and this release reads up to format ${maxFormat}. Upgrade Callsheet.`;
}

/** Throws if `format` exceeds `maxFormat`. Call it before reading or overwriting stored data. */
export function assertSupportedFormat(
  label: string,
  { format }: { format?: unknown },
  maxFormat = FORMAT_VERSION,
): void {
  if (isNewerFormat(format, maxFormat)) throw new FormatVersionError(buildFormatErrorMessage(label, format, maxFormat));
}

/**
 * Detects a `FormatVersionError` by `name`, because Durable Object RPC preserves an error's own properties but not its
 * class.
 */
export function isFormatVersionError({ name }: Error): boolean {
  return name === "FormatVersionError";
}

export const formatSchema = z.literal(FORMAT_VERSION, {
  error: ({ input }) => (isNewerFormat(input) ? buildFormatErrorMessage("This", input) : undefined),
});
