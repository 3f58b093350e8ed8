import type { Json } from "../../graph/json.ts";
import { toText } from "../../graph/value.ts";
import type { VoiceNode } from "../document.ts";
import { getLanguageCode } from "../values/language.ts";
import { spellValue, verbalizeValue } from "../values/verbalize.ts";
import type { Variable, VariableType } from "../variable.ts";
import { allowsBargeIn, getLanguageField, getSensitiveFlag } from "./lines.ts";
import { getLocale } from "./scope.ts";
import type { StepContext } from "./step-context.ts";
import type { FixedLine } from "./types.ts";
import { renderOptionLabel } from "./variable-spec.ts";

const SPELLABLE_TYPES = new Set<VariableType>(["string", "name", "address", "email", "phone", "digits"]);

/** The prefix and suffix of a read-back by language code. Other languages use only the value and a question mark. */
const READ_BACK_PHRASES = new Map<string | undefined, [prefix: string, question: string]>([
  ["en", ["I have", "Is that right?"]],
  ["de", ["Ich habe notiert:", "Ist das richtig?"]],
  ["es", ["He anotado", "¿Es correcto?"]],
  ["fr", ["J'ai noté", "Est-ce correct ?"]],
  ["it", ["Ho annotato", "È corretto?"]],
  ["nl", ["Ik heb genoteerd:", "Klopt dat?"]],
  ["pt", ["Anotei", "Está correto?"]],
]);

function getReadBackPhrases(context: StepContext): [prefix: string, question: string] | undefined {
  return READ_BACK_PHRASES.get(getLanguageCode(getLocale(context).language));
}

export function getReadBackPrefix(context: StepContext): string | undefined {
  return getReadBackPhrases(context)?.[0];
}

/** Builds the read-back as a fixed line, because LLMs corrupt long numbers when repeating them. */
export function buildReadBackLine(context: StepContext, node: VoiceNode, variable: Variable, value: Json): FixedLine {
  const locale = getLocale(context);
  const { type } = variable;
  const phrases = getReadBackPhrases(context);
  const formatQuestion = (...parts: string[]): string =>
    phrases ? `${phrases[0]} ${parts.join(": ")}. ${phrases[1]}` : `${parts.join(": ")}?`;
  const label = variable.label && renderOptionLabel(context, variable, value);
  const spelling =
    context.state.visit.wasRejected && !label && SPELLABLE_TYPES.has(type) ? [spellValue(type, value, locale)] : [];
  // A number is already verbalized digit by digit, so only its spelling is spoken.
  const isSpellingOnly = spelling.length > 0 && (type === "phone" || type === "digits");
  return {
    kind: "fixed",
    nodeId: node.id,
    bargeIn: allowsBargeIn(node),
    isPrompt: true,
    text: formatQuestion(label || toText(value), ...spelling),
    ttsText: isSpellingOnly
      ? formatQuestion(...spelling)
      : formatQuestion(label || verbalizeValue(type, value, locale), ...spelling),
    isCacheable: false,
    ...(phrases && { staticPrefix: phrases[0] }),
    ...getLanguageField(context),
    ...getSensitiveFlag(context.flow, [variable.name]),
  };
}
