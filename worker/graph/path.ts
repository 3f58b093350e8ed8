import { memoizeBounded } from "./bounded-cache.ts";
import { isJsonObject } from "./json.ts";
import type { Value } from "./value.ts";

export type PathSegment = string | number;

const SEGMENT_PATTERN = /\[\s*(?:(-?\d+)|"([^"]*)"|'([^']*)')\s*\]|(?:^|\.)([^.[\]]+)/gy;

/**
 * Splits a path such as `slots[0].time` or `["odd key"].id` into segments, or returns null if it is invalid. A leading
 * `$` denotes the root value.
 */
export const splitPath = memoizeBounded(200_000, (path: string): readonly PathSegment[] | null => {
  const source = path.trim().replace(/^\$(?=$|[.[])/, "");
  const segments: PathSegment[] = [];
  let end = 0;
  for (const [match, index, doubleQuoted, singleQuoted, key] of source.matchAll(SEGMENT_PATTERN)) {
    segments.push(index === undefined ? (doubleQuoted ?? singleQuoted ?? key ?? "") : Number(index));
    end += match.length;
  }
  return end === source.length ? segments : null;
});

export function joinPath(segments: readonly PathSegment[]): string {
  const parts = segments.map((segment, index) => {
    if (typeof segment === "number") return `[${segment}]`;
    if (/^[A-Za-z_]\w*$/.test(segment)) return index === 0 ? segment : `.${segment}`;
    return segment.includes('"') ? `['${segment}']` : `["${segment}"]`;
  });
  return parts.join("");
}

/** Returns the root identifier of `path`: `slot` for `slot.id`. */
export function getPathRoot(path: string): string {
  return /^[^.[]*/.exec(path)?.[0] ?? "";
}

/** Reads own properties only, so a path cannot access a prototype. A negative index counts from the end. */
export function readSegment(value: Value, segment: PathSegment): Value {
  if (Array.isArray(value)) {
    if (segment === "length") return value.length;
    return typeof segment === "number" || /^\d+$/.test(segment) ? value.at(Number(segment)) : undefined;
  }
  return isJsonObject(value) && Object.hasOwn(value, segment) ? value[segment] : undefined;
}

export function readPath(value: Value, path: string): Value {
  return splitPath(path)?.reduce<Value>(readSegment, value);
}
