import { buildDirectorResponse } from "./director.ts";
import { IntentRegistry, type MockIntent } from "./intents.ts";
import { getLastUserTurn, getVerbatimLine, type LlmHandler, type LlmResponse, type Prompt } from "./types.ts";

/** The LLM of a mock provider. Calls the test's `handler` first, and falls back to the default response. */
export class MockLlm {
  handler?: LlmHandler;
  readonly intents = new IntentRegistry();

  constructor(handler?: LlmHandler) {
    this.handler = handler;
  }

  async generateResponse(prompt: Prompt): Promise<LlmResponse> {
    return (await this.handler?.(prompt)) ?? this.#generateDefaultResponse(prompt);
  }

  #generateDefaultResponse(prompt: Prompt): LlmResponse {
    const line = getVerbatimLine(prompt);
    if (line !== undefined) return { text: line };
    const { forcedTool, schema } = prompt;
    if (schema) return { text: JSON.stringify(buildDirectorResponse(schema, prompt, this.intents)) };
    if (!forcedTool) return generateReply(prompt, this.intents.findIntent(getLastUserTurn(prompt.context)));
    return {
      calls: [{ name: forcedTool.name, arguments: buildDirectorResponse(forcedTool.parameters, prompt, this.intents) }],
    };
  }
}

/**
 * Returns the text of each `Say "…"` in `instructions`, so that a test can identify the prompt. Otherwise echoes the
 * tool result or the user turn, so that a test can verify the context.
 */
function generateReply({ instructions, context, tools }: Prompt, intent: MockIntent): LlmResponse {
  const lastItem = context.at(-1);
  const { calls } = intent;
  if (calls && lastItem?.role === "user" && tools.some(({ name }) => name === calls.name)) return { calls: [calls] };
  const scriptedText = [...instructions.matchAll(/\bSay "([^"]+)"/g)].map(([, words]) => words).join(" ");
  const turn = getLastUserTurn(context);
  const echo =
    lastItem?.role === "result" ? `The result is ${lastItem.text.slice(0, 80)}` : turn && `You said: ${turn}`;
  return { text: intent.reply ?? (scriptedText || echo || "Hello, how can I help?") };
}
