import type { JsonObject } from "../../graph/json.ts";
import { getPathRoot } from "../../graph/path.ts";
import { SourceError } from "../../graph/source-error.ts";
import { getTemplatePaths } from "../../graph/template/parse.ts";
import { renderText } from "../../graph/template/render.ts";
import type { Locale } from "../director/types.ts";
import { DEFAULT_SETTINGS } from "../document.ts";
import { getLocalTime, type LocalTime } from "../values/clock.ts";
import type { VariableType } from "../variable.ts";
import { type Flow, memoizeByFlow } from "./flow.ts";
import type { CallState } from "./state.ts";
import { createStepContext, type StepContext } from "./step-context.ts";
import type { EngineEnvironment } from "./types.ts";

const BUILT_IN_TYPES = new Map<string, VariableType>([
  ["now.date", "date"],
  ["now.time", "time"],
  ["call.from", "phone"],
  ["call.to", "phone"],
]);

/** Caches the local time per minute, because time zone conversion dominates the cost of a step. */
const getClockCache = memoizeByFlow((): { minute?: number; time?: LocalTime } => ({}));

function getCachedLocalTime({ flow, environment }: StepContext): LocalTime {
  const cache = getClockCache(flow);
  const minute = Math.floor(environment.now / 60_000);
  if (cache.time && cache.minute === minute) return cache.time;
  const time = getLocalTime(environment.now, flow.settings.timezone || DEFAULT_SETTINGS.timezone);
  Object.assign(cache, { minute, time });
  return time;
}

/** Returns the scope for templates and equations. A declared variable shadows a built-in of the same name. */
export function getScope(context: StepContext): JsonObject {
  if (context.scope) return context.scope;
  const { flow, state, environment } = context;
  const { id, channel, from = null, to = null } = environment.call;
  const builtIns: JsonObject = {
    call: { id, channel, from, to },
    now: { ...getCachedLocalTime(context) },
    error: state.error ? { reason: state.error.reason, status: state.error.status ?? null } : null,
  };
  context.scope = { ...state.variables };
  for (const [name, value] of Object.entries(builtIns)) if (!flow.variables.has(name)) context.scope[name] = value;
  return context.scope;
}

export function getLocale(context: StepContext): Locale {
  const { timezone, region } = context.flow.settings;
  const language = getLanguage(context);
  return {
    today: getCachedLocalTime(context).date,
    timezone: timezone || DEFAULT_SETTINGS.timezone,
    region: region || DEFAULT_SETTINGS.region,
    ...(language && { language }),
  };
}

export function getLanguage(context: StepContext): string | undefined {
  const { language } = context.flow.settings;
  if (!language) return undefined;
  return ignoreSourceError(() => renderText(language, getScope(context)).trim()) || undefined;
}

export function buildScope(flow: Flow, state: CallState, environment: EngineEnvironment): JsonObject {
  return getScope(createStepContext(flow, state, environment));
}

export function resolveCallLanguage(flow: Flow, state: CallState, environment: EngineEnvironment): string | undefined {
  return getLanguage(createStepContext(flow, state, environment));
}

export function getVariableType(flow: Flow, path: string): VariableType | undefined {
  return flow.variables.get(path)?.type ?? BUILT_IN_TYPES.get(path);
}

/** Returns the root names referenced by the templates in `value`, recursively. */
export function getReferencedNames(value: unknown): string[] {
  if (typeof value === "string") return ignoreSourceError(() => getTemplatePaths(value).map(getPathRoot)) ?? [];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(getReferencedNames) : [];
}

/** Returns undefined if `compute` throws a `SourceError`. For expressions outside a node, which have no error edge. */
export function ignoreSourceError<Result>(compute: () => Result): Result | undefined {
  try {
    return compute();
  } catch (error) {
    if (error instanceof SourceError) return undefined;
    throw error;
  }
}
