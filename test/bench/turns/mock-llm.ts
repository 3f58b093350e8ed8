import { buildDirectorResponse } from "../../mocks/llm/director.ts";
import { IntentRegistry } from "../../mocks/llm/intents.ts";
import { getLastUserTurn, getVerbatimLine, type LlmHandler, type Prompt } from "../../mocks/llm/types.ts";
import { type Clip, getTranscript } from "./dataset.ts";
import { getVariable, NEXT_LINE } from "./flows.ts";

/** Utterance that is accepted as the answer to any question, so that a warm-up call advances to the next line. */
export const WARM_UP_ANSWER = "here is my answer";
const REPROMPT = "Sorry, could you say that again?";
const PREMATURE_REPLY = "I only have part of your answer so far.";
const HESITATIONS = new Set(["um", "uh", "er", "ah", "hmm", "mm"]);
const WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];
const DAY_MS = 86_400_000;

export function splitWords(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}']+/gu) ?? [];
}

/** Whether `expected` is a subsequence of `actual`. */
export function containsWords(actual: string[], expected: string[]): boolean {
  let matchedCount = 0;
  for (const word of actual) if (word === expected[matchedCount]) matchedCount++;
  return matchedCount === expected.length;
}

/**
 * Creates the LLM handler for all systems. It returns a variable's value once the user turns contain every
 * non-hesitation word of a clip of that kind. As the peer's agent, it then hands off immediately.
 */
export function createLlmHandler(clips: Clip[]): LlmHandler {
  const answers = clips
    .map((clip) => ({
      name: getVariable(clip.kind).name,
      words: splitWords(getTranscript(clip)).filter((word) => !HESITATIONS.has(word)),
      value: toVariableValue(clip),
    }))
    .filter(({ words }) => words.length > 0)
    .sort((a, b) => b.words.length - a.words.length);

  function findValue(name: string | undefined, { context }: Prompt): unknown {
    const text = context.flatMap((item) => (item.role === "user" ? item.text : [])).join(" ");
    const words = splitWords(text);
    const isWarmUp = text.includes(WARM_UP_ANSWER);
    return answers.find((answer) => answer.name === name && (isWarmUp || containsWords(words, answer.words)))?.value;
  }

  function buildDecision(schema: any, prompt: Prompt): object {
    const names = Object.keys(schema?.properties?.values?.properties ?? {});
    const intents = new IntentRegistry();
    const values = Object.fromEntries(names.map((name) => [name, findValue(name, prompt)]));
    intents.set(getLastUserTurn(prompt.context), { values });
    return buildDirectorResponse(schema, prompt, intents);
  }

  return (prompt) => {
    const { instructions, context, tools, forcedTool, schema } = prompt;
    if (getVerbatimLine(prompt) !== undefined) return undefined;
    if (schema) return { text: JSON.stringify(buildDecision(schema, prompt)) };
    if (forcedTool)
      return { calls: [{ name: forcedTool.name, arguments: buildDecision(forcedTool.parameters, prompt) }] };
    const opening = instructions.match(/^Open with: (.*)$/m)?.[1];
    if (opening && !context.length) return { text: opening };
    const [, verb, name] = instructions.match(/(Obtain|Acknowledge) the (\w+)/) ?? [];
    const value = findValue(name, prompt);
    if (verb === "Acknowledge") return { text: opening ?? (value === undefined ? PREMATURE_REPLY : NEXT_LINE) };
    const handoff = tools.find((tool) => tool.name === "transfer_to_next");
    if (!handoff || value === undefined) return { text: REPROMPT };
    return { calls: [{ name: handoff.name, arguments: { [name!]: String(value) } }] };
  };
}

/** Converts `expected` to the format in which the Director returns the clip's variable. */
function toVariableValue(clip: Clip): unknown {
  const value = clip.expected ?? getTranscript(clip);
  const { type } = getVariable(clip.kind);
  const weekday = WEEKDAYS.indexOf(String(value).toLowerCase());
  if (type === "date" && weekday >= 0) {
    const dayCount = (weekday - new Date().getUTCDay() + 7) % 7 || 7;
    return new Date(Date.now() + dayCount * DAY_MS).toISOString().slice(0, 10);
  }
  const [, hour, minute, period] = String(value).match(/^(\d+):(\d\d) ([AP])M$/) ?? [];
  if (type === "time" && hour) {
    return `${String((Number(hour) % 12) + (period === "P" ? 12 : 0)).padStart(2, "0")}:${minute}`;
  }
  return type === "string" ? String(value) : value;
}
