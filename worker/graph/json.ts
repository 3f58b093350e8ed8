export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Returns a deep copy of `data` with `transform` applied to each string value. Keys are unchanged. */
export function mapStrings<Data>(data: Data, transform: (text: string) => string): Data {
  if (typeof data === "string") return transform(data) as Data;
  if (Array.isArray(data)) return data.map((item) => mapStrings(item, transform)) as Data;
  if (!isJsonObject(data)) return data;
  return Object.fromEntries(Object.entries(data).map(([key, item]) => [key, mapStrings(item, transform)])) as Data;
}

/** Whether the nesting depth of `value` is at most `maxDepth`. Protects recursive consumers from stack overflow. */
export function isWithinDepth(value: Json, maxDepth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return maxDepth > 0 && Object.values(value).every((item) => isWithinDepth(item, maxDepth - 1));
}
