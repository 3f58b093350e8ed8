/** Merges `patch` into `value` and removes `undefined` fields, so that defaults are not written to the document. */
export function applyPatch<Value extends object>(value: Value, patch: Partial<Value>): Value {
  const entries = Object.entries({ ...value, ...patch }).filter(([, field]) => field !== undefined);
  return Object.fromEntries(entries) as Value;
}

export function omitIfEmpty<Value extends object>(value: Value): Value | undefined {
  return Object.keys(value).length > 0 ? value : undefined;
}

/** Applies `patch` to an optional object. Returns `undefined` if no fields remain. */
export function applyGroupPatch<Group extends object>(
  group: Group | undefined,
  patch: Partial<Group>,
): Group | undefined {
  return omitIfEmpty(applyPatch(group ?? ({} as Group), patch));
}
