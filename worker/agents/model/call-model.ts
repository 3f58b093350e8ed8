import type { Env } from "../../env.ts";
import { generateLlmReply } from "../../outbound/models/client.ts";
import type { ModelReply, ModelRequest } from "../run/services.ts";
import { loadAttachment } from "./attachments.ts";
import { toModelMessages } from "./model-messages.ts";

const RETRY_DELAYS_MS = [400, 800, 1600];

/** Makes one model request. It executes no tools and no loop, because each step must be persisted first. */
export async function callModel(env: Env, workflowId: string, request: ModelRequest): Promise<ModelReply> {
  const { model = "", output, temperature, thinkingTokens, cache, stream } = request.settings;
  const { usage, wasFiltered, ...reply } = await generateLlmReply(env, {
    model,
    instructions: request.system,
    messages: await toModelMessages(request.messages, (file) => loadAttachment(env.BUCKET, workflowId, file)),
    tools: request.tools,
    toolChoice: request.toolChoice,
    outputSchema: output,
    temperature,
    thinkingTokens,
    cacheKey: cache ? workflowId : undefined,
    stream,
    retryDelaysMs: RETRY_DELAYS_MS,
    includeProviderMessage: true,
    signal: request.signal,
    onDelta: request.onDelta,
    onRetry: (error) => request.onRetry?.(error.message),
  });
  if (wasFiltered && !reply.text)
    throw new Error(`The model ${model} failed: The provider's content filter blocked the reply.`);
  return { ...reply, usage: { ...usage, totalTokens: usage.inputTokens + usage.outputTokens } };
}
