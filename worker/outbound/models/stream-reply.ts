import {
  type Experimental_LanguageModelStreamPart,
  experimental_streamLanguageModelCall,
  InvalidResponseDataError,
  jsonSchema,
  Output,
  simulateStreamingMiddleware,
  ToolChoiceViolationError,
  wrapLanguageModel,
} from "ai";
import type { Json, JsonObject } from "../../graph/json.ts";
import { LIMITS } from "../../graph/limits.ts";
import type { ProviderModel } from "./language-model.ts";
import { buildProviderOptions, getReasoningOverrides } from "./provider-options.ts";
import type { ModelEndpoint } from "./providers.ts";
import type { LlmReply, LlmRequest } from "./types.ts";

class TruncatedStreamError extends Error {
  readonly isRetryable = true;
  readonly statusCode = 200;

  constructor() {
    super("The response stream ended before the reply was complete.");
  }
}

/** Makes one attempt at `request`. This is the only module that imports `ai`, and `client.ts` loads it on demand. */
export async function streamModelReply(
  model: ProviderModel,
  endpoint: ModelEndpoint,
  request: LlmRequest,
): Promise<LlmReply> {
  const { tools, toolChoice = "auto", outputSchema, thinkingTokens, cacheKey } = request;
  const isToolRequired = toolChoice !== "auto" && toolChoice !== "none";
  const reasoningOptions = !request.isLowLatency
    ? { providerOptions: buildProviderOptions(endpoint.provider, { thinkingTokens, cacheKey, isToolRequired }) }
    : endpoint.provider === "workers-ai"
      ? { providerOptions: { custom: getReasoningOverrides(endpoint) } }
      : { reasoning: "none" as const };
  const { stream } = await experimental_streamLanguageModelCall({
    model: request.stream === false ? wrapLanguageModel({ model, middleware: simulateStreamingMiddleware() }) : model,
    instructions: request.instructions || undefined,
    messages: request.messages,
    ...(tools.length > 0 && {
      tools: Object.fromEntries(
        tools.map(({ name, description, parameters }) => [name, { description, inputSchema: jsonSchema(parameters) }]),
      ),
      toolChoice: typeof toolChoice === "string" ? toolChoice : { type: "tool", toolName: toolChoice.name },
    }),
    output: outputSchema && Output.object({ schema: jsonSchema(outputSchema) }),
    temperature: request.temperature,
    ...reasoningOptions,
    // A file URL is passed to the provider and never fetched by the Worker.
    download: async (files) => files.map(() => null),
    abortSignal: request.signal,
  });
  return readReply(stream, request.onDelta);
}

async function readReply(
  stream: AsyncIterable<Experimental_LanguageModelStreamPart>,
  onDelta?: (text: string) => void,
): Promise<LlmReply> {
  let text = "";
  let ending: Pick<LlmReply, "usage" | "wasFiltered"> | undefined;
  const toolCalls: LlmReply["toolCalls"] = [];
  const reasoningBlocks = new Map<string, NonNullable<LlmReply["reasoning"]>[number]>();
  for await (const part of stream) {
    if (part.type === "text-delta" && part.text) {
      text += part.text;
      if (text.length > LIMITS.toolResponseBytes) throw new Error("The model reply exceeds the limit of 1 MB.");
      onDelta?.(part.text);
    } else if (part.type === "reasoning-start" || part.type === "reasoning-delta" || part.type === "reasoning-end") {
      const block = reasoningBlocks.get(part.id) ?? { text: "" };
      if (part.type === "reasoning-delta") block.text += part.text;
      if (part.providerMetadata) block.signature = part.providerMetadata as JsonObject;
      reasoningBlocks.set(part.id, block);
    } else if (part.type === "tool-call") {
      const signature = part.providerMetadata as JsonObject | undefined;
      toolCalls.push({ id: part.toolCallId, name: part.toolName, args: part.input as Json, signature });
    } else if (part.type === "model-call-end") {
      const isTruncated =
        part.finishReason === "interrupted" || (part.finishReason === "other" && !part.rawFinishReason);
      if (isTruncated) continue;
      const { inputTokens = 0, outputTokens = 0, inputTokenDetails } = part.usage;
      const usage = { inputTokens, outputTokens, cachedTokens: inputTokenDetails.cacheReadTokens ?? 0 };
      ending = { usage, wasFiltered: part.finishReason === "content-filter" };
    } else if (part.type === "error" && !ToolChoiceViolationError.isInstance(part.error)) {
      // Some servers ignore `toolChoice`. Their reply is accepted.
      throw toError(part.error);
    }
  }
  if (!ending) throw new TruncatedStreamError();
  const reasoning = reasoningBlocks.size > 0 ? [...reasoningBlocks.values()] : undefined;
  return { text, toolCalls, reasoning, ...ending };
}

function toError(thrown: unknown): Error {
  // The Chat Completions provider reports a stream with no finish reason as invalid data, with no `data`.
  if (InvalidResponseDataError.isInstance(thrown) && thrown.data === undefined) return new TruncatedStreamError();
  return thrown instanceof Error ? thrown : Object.assign(new Error(JSON.stringify(thrown)), thrown);
}
