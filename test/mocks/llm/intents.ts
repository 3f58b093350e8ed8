/** The mock LLM's interpretation of a phrase. */
export interface MockIntent {
  /** Values by variable name. Each is returned only if the request's schema includes it. */
  values?: Record<string, unknown>;
  /** Patterns for the prompt edge and prompt global conditions that the phrase satisfies. */
  matches?: string | RegExp | (string | RegExp)[];
  /** The response to a read-back. */
  confirms?: boolean;
  /** The tool call to return, if the request defines that tool. */
  calls?: { name: string; arguments: object };
  /** The agent's reply text. */
  reply?: string;
}

export class IntentRegistry {
  readonly #intentsByPhrase = new Map<string, MockIntent>();

  set(words: string, intent: MockIntent): void {
    this.#intentsByPhrase.set(normalizeText(words), intent);
  }

  /** Returns the intent of the longest registered phrase in `turn`. Partial phrases do not match. */
  findIntent(turn: string): MockIntent {
    const words = normalizeText(turn);
    const [longest] = [...this.#intentsByPhrase.keys()]
      .filter((phrase) => words.includes(phrase))
      .sort((a, b) => b.length - a.length);
    return this.#intentsByPhrase.get(longest ?? "") ?? {};
  }
}

export function matchesCondition({ matches = [] }: MockIntent, condition: string): boolean {
  return [matches]
    .flat()
    .some((pattern) =>
      typeof pattern === "string" ? normalizeText(condition).includes(normalizeText(pattern)) : pattern.test(condition),
    );
}

function normalizeText(text: string): string {
  return ` ${text
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join(" ")} `;
}
