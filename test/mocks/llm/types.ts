/** One item of a model's context. Audio is represented by its transcript. */
export type ContextItem =
  | { role: "user" | "assistant" | "system"; text: string; isAudio?: boolean }
  | { role: "call"; name: string; arguments: string }
  | { role: "result"; text: string };

interface FunctionDefinition {
  name: string;
  description?: string;
  parameters?: any;
}

/** The complete input of one model response. */
export interface Prompt {
  instructions: string;
  context: ContextItem[];
  tools: FunctionDefinition[];
  /** The function that must be called. */
  forcedTool?: FunctionDefinition;
  /** The JSON Schema that the text must follow. */
  schema?: any;
}

export interface LlmResponse {
  text?: string;
  /** Tool calls to return. String arguments are sent unmodified, so they can be invalid JSON. */
  calls?: { name: string; arguments: object | string }[];
}

/** Overrides the mock LLM's response. Returning `undefined` selects the default response. */
export type LlmHandler = (prompt: Prompt) => LlmResponse | undefined | Promise<LlmResponse | undefined>;

/** Returns the text of the last contiguous sequence of user messages. */
export function getLastUserTurn(context: ContextItem[]): string {
  const end = context.findLastIndex((item) => item.role === "user") + 1;
  const start = context.slice(0, end).findLastIndex((item) => item.role !== "user") + 1;
  const turn = context.slice(start, end).filter((item) => item.role === "user");
  // Text items before audio items belong to an earlier turn that received no reply.
  const audioItems = turn.filter((item) => "isAudio" in item && item.isAudio);
  return (audioItems.length ? audioItems : turn.slice(-1))
    .map((item) => ("text" in item ? item.text : ""))
    .filter(Boolean)
    .join(" ");
}

/** Returns the line that `instructions` requires to be spoken verbatim, if any. */
export function getVerbatimLine({ instructions }: Prompt): string | undefined {
  return instructions.match(/<line>(.*)<\/line>\s*$/s)?.[1];
}
