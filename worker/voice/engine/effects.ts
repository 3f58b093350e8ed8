import type { Trace } from "./trace.ts";
import type { Effect, Line } from "./types.ts";

/** An effect that completes after its step. */
export type AsyncEffect = Exclude<Effect, { type: "trace" | "say" }>;
export type EffectOf<Type extends Effect["type"]> = Extract<Effect, { type: Type }>;

/** One handler for each type of `AsyncEffect`. `webhook` handles a `request` with `wait: false`. */
export type EffectHandlers<Result> = { [Type in AsyncEffect["type"]]: (effect: EffectOf<Type>) => Result } & {
  webhook(effect: EffectOf<"request">): Result;
};

interface EffectGroups {
  traces: Trace[];
  lines: Line[];
  asyncEffects: AsyncEffect[];
  /** The element of `asyncEffects` that must complete before the call continues. */
  blockingEffect?: AsyncEffect;
}

/** Groups a step's effects in the order in which a runner applies them. Each group keeps its order. */
export function groupEffects(effects: Effect[]): EffectGroups {
  const groups: EffectGroups = { traces: [], lines: [], asyncEffects: [] };
  for (const effect of effects) {
    if (effect.type === "trace") groups.traces.push(effect.trace);
    else if (effect.type === "say") groups.lines.push(effect.line);
    else {
      groups.asyncEffects.push(effect);
      if (!isWebhook(effect)) groups.blockingEffect ??= effect;
    }
  }
  return groups;
}

export function dispatchEffect<Result>(effect: AsyncEffect, handlers: EffectHandlers<Result>): Result {
  // TypeScript cannot correlate the key with the type of `effect`.
  const handler = handlers[isWebhook(effect) ? "webhook" : effect.type] as (effect: AsyncEffect) => Result;
  return handler(effect);
}

function isWebhook(effect: AsyncEffect): boolean {
  return effect.type === "request" && !effect.wait;
}
