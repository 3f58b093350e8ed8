import { type IntentRegistry, type MockIntent, matchesCondition } from "./intents.ts";
import { getLastUserTurn, type Prompt } from "./types.ts";

/** Builds a Director response from the user turns in `context`, with only the fields in `schema`. */
export function buildDirectorResponse(schema: any, { instructions, context }: Prompt, intents: IntentRegistry): object {
  const properties = schema?.properties ?? {};
  const transcript = getLastUserTurn(context);
  const turns = instructions.includes("the whole call")
    ? context.flatMap((item) => (item.role === "user" ? item.text : []))
    : [transcript];
  const turnIntents = turns.map((turn) => intents.findIntent(turn));
  const values: MockIntent["values"] = Object.assign({}, ...turnIntents.map((intent) => intent.values));

  const lines = instructions.split("\n");
  const isConditionMatched = (id: string | null) => {
    const condition = lines.findLast((line) => line.startsWith(`- ${id}: `))?.slice(`- ${id}: `.length);
    return condition !== undefined && turnIntents.some((intent) => matchesCondition(intent, condition));
  };
  const fieldBuilders: Record<string, () => unknown> = {
    heard: () => transcript,
    values: () =>
      Object.fromEntries(
        Object.entries<any>(properties.values.properties).map(([name, valueSchema]) => [
          name,
          coerceToSchema(values?.[name], valueSchema),
        ]),
      ),
    confirmed: () => turnIntents.at(-1)?.confirms,
    edge: () => properties.edge.enum.find(isConditionMatched),
    globals: () => properties.globals.items.enum.filter(isConditionMatched),
  };
  return Object.fromEntries(Object.keys(properties).map((key) => [key, fieldBuilders[key]?.() ?? null]));
}

/** Matches `value` to an enum label, exactly or by substring. */
function coerceToSchema(value: unknown, { enum: labels }: { enum?: (string | null)[] }): unknown {
  if (value === undefined || !labels) return value ?? null;
  return labels.find((label) => label === value) ?? labels.find((label) => label?.includes(String(value))) ?? null;
}
