import type { ChatCompletion, ChatCompletionChunk } from "openai/resources/chat/completions";
import { getBearerToken, type ModelOutput, type ProviderProtocol, splitIntoChunks } from "./protocol.ts";

const commonFields = { id: "chatcmpl-1", created: 1, model: "mock" };
const usage = {
  prompt_tokens: 10,
  completion_tokens: 5,
  total_tokens: 15,
  prompt_tokens_details: { cached_tokens: 4 },
};
const getFinishReason = ({ calls }: ModelOutput) => (calls.length > 0 ? ("tool_calls" as const) : ("stop" as const));

function buildChunk(
  delta: ChatCompletionChunk.Choice.Delta,
  finishReason: "stop" | "tool_calls" | null = null,
): ChatCompletionChunk {
  return {
    ...commonFields,
    object: "chat.completion.chunk",
    choices: [{ index: 0, delta, finish_reason: finishReason }],
  };
}

/** The Chat Completions protocol, used by OpenRouter, Workers AI and custom servers. */
export const chatCompletions: ProviderProtocol = {
  path: /\/chat\/completions$/,
  getApiKey: getBearerToken,
  getToolNames: (body) => body.tools?.map((tool: any) => tool.function.name) ?? [],
  getSteps: (body) =>
    body.messages.map((message: any) =>
      message.role === "tool"
        ? { result: message.tool_call_id }
        : { calls: message.tool_calls?.map(({ id }: any) => id) ?? [] },
    ),
  buildEvents: (output) => [
    buildChunk({ role: "assistant" }),
    ...splitIntoChunks(output.text).map((content) => buildChunk({ content })),
    ...output.calls.flatMap(({ id, name, input }, index) => [
      buildChunk({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] }),
      buildChunk({ tool_calls: [{ index, function: { arguments: input } }] }),
    ]),
    { ...buildChunk({}, getFinishReason(output)), usage },
  ],
  buildResponse(output): ChatCompletion {
    const calls = output.calls.map(({ id, name, input }) => ({
      id,
      type: "function" as const,
      function: { name, arguments: input },
    }));
    const message = { role: "assistant" as const, content: output.text, refusal: null, tool_calls: calls };
    return {
      ...commonFields,
      object: "chat.completion",
      choices: [{ index: 0, message, finish_reason: getFinishReason(output), logprobs: null }],
      usage,
    };
  },
  buildError: (_, message) => ({ error: { message, type: "invalid_request_error" } }),
};
