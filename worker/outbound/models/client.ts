import type { APICallError } from "ai";
import type { Env } from "../../env.ts";
import type { JsonObject } from "../../graph/json.ts";
import { parseRetryAfterMs, runWithRetry } from "../../primitives/retry.ts";
import { createProviderError, parseErrorBody, QuotaExceededError } from "../provider-error.ts";
import { createChatCompletionsModel, createLanguageModel } from "./language-model.ts";
import { getReasoningOverrides } from "./provider-options.ts";
import { type ModelEndpoint, resolveModelEndpoint } from "./providers.ts";
import type { LlmReply, LlmRequest, LlmUsage } from "./types.ts";

const MAX_PROVIDER_MESSAGE_LENGTH = 1_000;

export interface JsonRequest extends Pick<LlmRequest, "model" | "instructions" | "temperature" | "signal"> {
  messages: { role: "user" | "assistant"; text: string }[];
  schemaName: string;
  schema: JsonObject;
}

/** The fields that the AI SDK sets on request and stream errors. */
interface SdkError extends Error, Partial<Omit<APICallError, keyof Error>> {
  /** Set by the Workers runtime on a lost connection. */
  retryable?: boolean;
}

/** Imports the modules that a low-latency request to `model` needs, so that the first one does not wait for them. */
export async function preloadLlm(env: Env, model: string): Promise<void> {
  await Promise.all([import("./stream-reply.ts"), createLanguageModel(env, resolveModelEndpoint(env, model), true)]);
}

/** Requests one reply, and executes no tools. Throws if a required environment variable is unset. */
export async function generateLlmReply(env: Env, request: LlmRequest): Promise<LlmReply> {
  const endpoint = resolveModelEndpoint(env, request.model);
  const [{ streamModelReply }, languageModel] = await Promise.all([
    import("./stream-reply.ts"),
    createLanguageModel(env, endpoint, request.isLowLatency ?? false),
  ]);
  const convertError = (error: unknown): Error =>
    request.includeProviderMessage
      ? toDetailedError(request.model, endpoint, error as SdkError)
      : toProviderError(request.model, error as SdkError);
  let canRetry = true;
  function onDelta(text: string): void {
    canRetry = request.onRetry !== undefined;
    request.onDelta?.(text);
  }
  try {
    return await runWithRetry(() => streamModelReply(languageModel, endpoint, { ...request, onDelta }), {
      delaysMs: request.retryDelaysMs,
      signal: request.signal,
      shouldRetry: (error) =>
        canRetry &&
        isTransient(error as SdkError) &&
        !(toProviderError(request.model, error as SdkError) instanceof QuotaExceededError),
      getRetryAfterMs: (error) => parseRetryAfterMs(new Headers((error as SdkError).responseHeaders)),
      onRetry: (error) => request.onRetry?.(convertError(error)),
    });
  } catch (error) {
    throw convertError(error);
  }
}

/**
 * Makes one Chat Completions request for JSON, without reasoning or retries. `value` is undefined if the reply is not
 * JSON. It calls the provider's model directly, because importing the `ai` package would delay a call's first turn.
 */
export async function generateJson(env: Env, request: JsonRequest): Promise<{ value: unknown; usage?: LlmUsage }> {
  const { model, instructions, messages, schemaName, schema, temperature, signal } = request;
  const endpoint = resolveModelEndpoint(env, model);
  const languageModel = await createChatCompletionsModel(env, endpoint);
  // Only OpenAI is known to include the schema in the model's context. Other servers may only validate against it, or
  // ignore it.
  const schemaHint =
    endpoint.provider === "openai" ? "" : `\nAnswer with JSON alone, to this schema: ${JSON.stringify(schema)}`;
  try {
    const { content, usage } = await languageModel.doGenerate({
      prompt: [
        { role: "system", content: instructions + schemaHint },
        ...messages.map(({ role, text }) => ({ role, content: [{ type: "text" as const, text }] })),
      ],
      responseFormat: { type: "json", name: schemaName, schema },
      temperature,
      providerOptions: { custom: getReasoningOverrides(endpoint) },
      abortSignal: signal,
    });
    const { total: inputTokens, cacheRead: cachedTokens = 0 } = usage.inputTokens;
    const outputTokens = usage.outputTokens.total ?? 0;
    return {
      value: parseEmbeddedJson(content.map((part) => (part.type === "text" ? part.text : "")).join("")),
      usage: inputTokens === undefined ? undefined : { inputTokens, outputTokens, cachedTokens },
    };
  } catch (error) {
    throw toProviderError(model, error as SdkError);
  }
}

/** Parses JSON embedded in `text`. A model without structured output often wraps its JSON in a code fence. */
function parseEmbeddedJson(text: string): unknown {
  try {
    return JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  } catch {
    return undefined;
  }
}

/** Whether `error` is retryable. workerd identifies a connection lost during a response body only by its message. */
function isTransient(error: SdkError): boolean {
  if (error.isRetryable || error.retryable || /network connection lost/i.test(error.message)) return true;
  return error.cause instanceof Error && isTransient(error.cause);
}

function toProviderError(model: string, { statusCode, responseHeaders, responseBody }: SdkError): Error {
  const { code } = parseErrorBody(responseBody);
  return createProviderError(model, { status: statusCode, headers: responseHeaders, code });
}

/**
 * Builds an error that includes the provider's message. Redacts the API key, which providers echo in authentication
 * errors.
 */
function toDetailedError(model: string, { key }: ModelEndpoint, { statusCode = 0, message = "" }: SdkError): Error {
  const detail = (key ? message.replaceAll(key, "[key]") : message).slice(0, MAX_PROVIDER_MESSAGE_LENGTH);
  return new Error(`The model ${model} failed${statusCode >= 400 ? ` with status ${statusCode}` : ""}: ${detail}`);
}
