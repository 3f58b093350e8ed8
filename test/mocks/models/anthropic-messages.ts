import { type ProviderProtocol, splitIntoChunks } from "./protocol.ts";

const filterBlocks = (message: any, type: string) => message.content.filter((block: any) => block.type === type);

export const anthropicMessages: ProviderProtocol = {
  path: /\/v1\/messages$/,
  getApiKey: (headers) => headers["x-api-key"] as string | undefined,
  getToolNames: (body) => body.tools?.map(({ name }: any) => name) ?? [],
  getSteps: (body) =>
    body.messages.flatMap((message: any) => [
      ...filterBlocks(message, "tool_result").map((block: any) => ({ result: block.tool_use_id })),
      { calls: filterBlocks(message, "tool_use").map(({ id }: any) => id) },
    ]),
  getRequestError({ thinking, tool_choice, max_tokens, messages }) {
    if (messages.some((message: any) => filterBlocks(message, "text").some(({ text }: any) => !text.trim()))) {
      return "text content blocks must be non-empty";
    }
    if (thinking?.type !== "enabled") return undefined;
    if (["any", "tool"].includes(tool_choice?.type))
      return "Thinking may not be enabled when tool_choice forces tool use.";
    return thinking.budget_tokens < 1024 || thinking.budget_tokens >= max_tokens
      ? "budget_tokens is out of range"
      : undefined;
  },
  buildEvents({ text, thinking, calls }) {
    const blocks: [object, object[]][] = [];
    if (thinking) {
      const deltas = [
        { type: "thinking_delta", thinking },
        { type: "signature_delta", signature: "signed-thought" },
      ];
      blocks.push([{ type: "thinking", thinking: "" }, deltas]);
    }
    if (text)
      blocks.push([
        { type: "text", text: "" },
        splitIntoChunks(text).map((chunk) => ({ type: "text_delta", text: chunk })),
      ]);
    for (const { id, name, input } of calls) {
      blocks.push([{ type: "tool_use", id, name, input: {} }, [{ type: "input_json_delta", partial_json: input }]]);
    }
    const usage = { input_tokens: 6, cache_read_input_tokens: 4, output_tokens: 1 };
    return [
      {
        type: "message_start",
        message: { id: "msg_1", type: "message", role: "assistant", model: "mock", content: [], usage },
      },
      ...blocks.flatMap(([content_block, deltas], index) => [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      {
        type: "message_delta",
        delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" },
        usage: { output_tokens: 5 },
      },
      { type: "message_stop" },
    ];
  },
  buildError: (status, message) => ({
    type: "error",
    error: { type: status === 429 ? "rate_limit_error" : "api_error", message },
  }),
};
