import type { Issue } from "../worker/graph/issue.ts";

/**
 * Replaces control, bidirectional and line separator characters with a space, so untrusted text cannot manipulate the
 * terminal.
 */
export function stripControlCharacters(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]+/gu, " ");
}

/**
 * Serializes `value` as one JSON line. Also escapes 8-bit control characters, which `JSON.stringify` does not escape
 * and some terminals interpret.
 */
export function formatJsonLine(value: unknown): string {
  return JSON.stringify(value).replace(/\p{Cc}/gu, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
}

export function formatIssues(file: string, issues: Issue[]): string[] {
  return issues.map(({ severity, code, message, nodeId, edgeId }) => {
    const location = [file, nodeId ?? edgeId].filter(Boolean).join(":");
    return stripControlCharacters(`${location}: ${severity} ${code}: ${message}`);
  });
}

export function formatCount(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
