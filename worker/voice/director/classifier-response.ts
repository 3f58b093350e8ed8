import { isJsonObject, type Json, type JsonObject } from "../../graph/json.ts";
import { readSegment } from "../../graph/path.ts";
import { isUnset, type Value } from "../../graph/value.ts";
import { convertValue } from "../values/convert.ts";
import { getOptionKeys } from "./classifier-prompt.ts";
import { decideByRules } from "./nlu/decide.ts";
import type { Decision, DecisionRequest, Locale, VariableSpec } from "./types.ts";

/**
 * Converts a classifier response to a `Decision`, or returns undefined if it does not match `request`. A null or
 * missing field means that the caller did not provide it. An invalid value falls back to the one in `ruleDecision`.
 */
export function parseClassifierResponse(
  request: DecisionRequest,
  response: unknown,
  ruleDecision: Decision,
): Decision | undefined {
  if (!isJsonObject(response)) return undefined;
  const { values: rawValues, edge, globals, confirmed } = response;
  const edgeId = request.edges.find(({ id }) => id === edge)?.id;
  const globalIds = request.globals.map(({ id }) => id).filter((id) => Array.isArray(globals) && globals.includes(id));
  const isValid =
    [rawValues, edge, globals, confirmed].some((field) => field !== undefined) &&
    (isUnset(rawValues) || isJsonObject(rawValues)) &&
    (isUnset(edge) || edgeId !== undefined) &&
    (isUnset(globals) || (Array.isArray(globals) && new Set(globals).size === globalIds.length)) &&
    (isUnset(confirmed) || typeof confirmed === "boolean");
  if (!isValid) return undefined;

  const values: JsonObject = {};
  for (const spec of request.variables) {
    const raw = readSegment(rawValues, spec.name);
    if (isUnset(raw)) continue;
    const value = parseValue(spec, raw, request.locale) ?? readSegment(ruleDecision.values, spec.name);
    if (!isUnset(value)) values[spec.name] = value;
  }
  return {
    values,
    ...(edgeId && { edgeId }),
    ...(globalIds.length > 0 && { globalIds }),
    ...(request.readBack !== undefined && typeof confirmed === "boolean" && { confirmed }),
  };
}

function parseValue(spec: VariableSpec, raw: Json, locale: Locale): Value {
  const option = typeof raw === "string" ? spec.options?.[getOptionKeys(spec).indexOf(raw)] : undefined;
  const value = convertValue(spec, option ? option.value : raw, locale);
  if (value !== undefined || typeof raw !== "string" || (spec.type !== "date" && spec.type !== "time")) return value;
  // Models make date arithmetic errors, so a relative date such as "next Tuesday" is returned as text and resolved
  // here.
  const request: DecisionRequest = { scope: "turn", nodeId: "", locale, variables: [spec], edges: [], globals: [] };
  return readSegment(decideByRules(request, { text: raw }, [], { hasModel: false }).decision.values, spec.name);
}
