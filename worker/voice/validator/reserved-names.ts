// Separate from `variables.ts`, so that the builder's forms do not load the validator.

/** The built-in names and their fields, in scope in every template and equation. */
export const BUILT_INS: ReadonlyMap<string, readonly string[]> = new Map([
  ["call", ["id", "from", "to", "channel"]],
  ["now", ["date", "time", "weekday"]],
  ["error", ["status", "reason"]],
]);

/** Names in scope only in some templates, each with a hint for the error message. */
export const LOCAL_NAMES = new Map([
  ["secrets", "Secrets work only inside a request, and by name, as {{ secrets.API_KEY }}."],
  ["args", "args works only inside a declared tool's request."],
  ["option", "option works only inside a variable's label."],
]);

export const RESERVED_NAMES: ReadonlySet<string> = new Set([...BUILT_INS.keys(), ...LOCAL_NAMES.keys()]);
