/** Returns a validator for the string parameters `names`. Filters are stored in the URL for deep links and history. */
export function createSearchValidator<const Name extends string>(
  ...names: Name[]
): (search: Record<string, unknown>) => Partial<Record<Name, string>> {
  return (search) =>
    Object.fromEntries(names.map((name) => [name, search[name] || undefined])) as Partial<Record<Name, string>>;
}

/**
 * Serializes search parameters as plain strings. The router's default JSON parser would coerce values such as 0123 and
 * "true".
 */
export const searchSerializer = {
  parseSearch: (search: string): Record<string, string> => Object.fromEntries(new URLSearchParams(search)),
  stringifySearch(search: Record<string, string | undefined>): string {
    const queryString = String(
      new URLSearchParams(Object.entries(search).flatMap(([name, value]) => (value ? [[name, value]] : []))),
    );
    return queryString && `?${queryString}`;
  },
};
