import type { Issue } from "../../graph/issue.ts";
import type { VoiceSettings } from "../document.ts";

export function validateSettings({ timezone, region }: VoiceSettings = {}): Issue[] {
  const issues: Issue[] = [];
  if (timezone !== undefined && !isTimezone(timezone)) {
    const message = `"${timezone}" is not a valid time zone. Use an IANA name such as Europe/London or America/Chicago.`;
    issues.push({ code: "bad-timezone", severity: "error", message });
  }
  if (region !== undefined && !isRegion(region.toUpperCase())) {
    const message = `"${region}" is not a valid region. Use a two-letter country code, such as US or GB.`;
    issues.push({ code: "bad-region", severity: "error", message });
  }
  return issues;
}

export function isTimezone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}

/**
 * Whether `code` is a supported region code. Rejects aliases such as UK, which have a display name but are unsupported
 * by phone number parsing.
 */
function isRegion(code: string): boolean {
  if (!/^[A-Z]{2}$/.test(code) || new Intl.Locale(`und-${code}`).region !== code) return false;
  return new Intl.DisplayNames("en", { type: "region", fallback: "none" }).of(code) !== undefined;
}
