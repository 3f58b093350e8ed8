import type { ServerResponse } from "node:http";
import type { ChatCompletion, ChatCompletionChunk } from "openai/resources/chat/completions";
import { sleepUntil } from "../latency.ts";
import { buildUsage, countTextTokens, splitTextSegments } from "./billing.ts";
import { buildChatPrompt, type ChatRequest } from "./chat-request.ts";
import { generateId } from "./protocol.ts";
import type { LoggedResponse, OpenAiMockState } from "./provider.ts";

const MIN_CACHED_TOKENS = 1024;

export async function completeChat(
  provider: OpenAiMockState,
  apiKey: string,
  request: ChatRequest,
  response: ServerResponse,
) {
  const { model } = request;
  const prompt = buildChatPrompt(request);
  const deadline = provider.latency.computeDeadline("chat");
  const log: LoggedResponse = {
    id: generateId("chatcmpl"),
    apiKey,
    model,
    modality: "text",
    isOutOfBand: false,
    prompt,
    status: "in_progress",
    createdAt: performance.now(),
  };
  provider.responses.push(log);
  const segments = splitTextSegments(JSON.stringify([prompt.tools, prompt.schema, request.messages]));
  const { input, cached, storePrefixes } = provider.cache.read(apiKey + model, segments, MIN_CACHED_TOKENS);
  const llmResponse = provider.faults.shouldTrigger("malformed-chat")
    ? { text: '{"cut' }
    : await provider.llm.generateResponse(prompt);
  await sleepUntil(deadline);
  storePrefixes();

  const calls = llmResponse.calls?.map(({ name, arguments: args }) => ({
    id: generateId("call"),
    type: "function" as const,
    function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
  }));
  const outputTokenCount = countTextTokens(
    (llmResponse.text ?? "") + (calls ? JSON.stringify(calls.map((call) => call.function)) : ""),
  );
  const now = performance.now();
  const status = response.destroyed ? "cancelled" : "completed";
  Object.assign(log, { answer: llmResponse, status, firstOutputAt: now, doneAt: now });
  log.usage = buildUsage(input, cached, { text: outputTokenCount, audio: 0 });

  const commonFields = { id: log.id, model, created: Math.floor(Date.now() / 1000) };
  const finish_reason = calls?.length ? "tool_calls" : "stop";
  const usage = {
    prompt_tokens: input.text,
    completion_tokens: outputTokenCount,
    total_tokens: input.text + outputTokenCount,
    prompt_tokens_details: { cached_tokens: cached.text },
  };
  if (!request.stream) {
    const message = { role: "assistant" as const, content: llmResponse.text ?? null, refusal: null, tool_calls: calls };
    const choices: ChatCompletion["choices"] = [{ index: 0, message, finish_reason, logprobs: null }];
    const completion: ChatCompletion = { ...commonFields, object: "chat.completion", choices, usage };
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(completion));
    return;
  }

  const sendChunk = (body: Pick<ChatCompletionChunk, "choices" | "usage">) =>
    response.write(`data: ${JSON.stringify({ ...commonFields, object: "chat.completion.chunk", ...body })}\n\n`);
  const deltas: ChatCompletionChunk.Choice.Delta[] = [
    { role: "assistant" },
    ...(llmResponse.text?.match(/\s*\S+/g) ?? []).map((content) => ({ content })),
    ...(calls ?? []).flatMap((call, index) => [
      { tool_calls: [{ ...call, index, function: { name: call.function.name, arguments: "" } }] },
      { tool_calls: [{ index, function: { arguments: call.function.arguments } }] },
    ]),
  ];
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const delta of deltas) sendChunk({ choices: [{ index: 0, delta, finish_reason: null }] });
  sendChunk({ choices: [{ index: 0, delta: {}, finish_reason }] });
  if (request.stream_options?.include_usage) sendChunk({ choices: [], usage });
  response.end("data: [DONE]\n\n");
}
