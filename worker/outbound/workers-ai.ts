import type { Env } from "../env.ts";
import { isJsonObject, type Json } from "../graph/json.ts";
import { toText } from "../graph/value.ts";
import { usesWorkersAiBinding } from "./models/providers.ts";
import { parseErrorBody } from "./provider-error.ts";

export interface BindingRunOptions {
  signal?: AbortSignal;
  /** Requests a WebSocket upgrade. The socket is the response's `webSocket`. */
  websocket?: boolean;
}

/**
 * An untyped view of the `AI` binding. `Ai.run` is typed per known model name, but `model` comes from runtime
 * configuration.
 */
interface UntypedBinding {
  run(model: string, inputs: object, options: AiOptions): Promise<Response>;
}

/**
 * True for models that predate Chat Completions on Workers AI. They do not support reasoning, and accept an unwrapped
 * JSON Schema.
 */
export function isLegacyWorkersAiModel(name: string): boolean {
  return /@hf\/|@cf\/(meta|mistral|ibm-granite|google\/gemma-[237]|qwen\/qwen[12])/.test(name);
}

/**
 * The only caller of `env.AI.run`. It always returns the raw `Response`, whatever its status.
 *
 * Up to workerd 2026-12-08 the binding stores `options` in one field for the whole isolate and reads it again after the
 * network wait, so the request that started last selects the return type of all requests in flight. `returnRawResponse`
 * and `websocket` select the same branch there, so they can be mixed; a request for parsed JSON cannot.
 */
export function runWorkersAiBinding(
  env: Pick<Env, "AI">,
  model: string,
  inputs: object,
  { signal, websocket }: BindingRunOptions = {},
): Promise<Response> {
  const binding = env.AI as UntypedBinding | undefined;
  if (!binding) return Promise.reject(new Error(`Model ${model} requires the AI binding, which is not configured`));
  return binding.run(model, inputs, websocket ? { websocket, signal } : { returnRawResponse: true, signal });
}

/** Creates a `fetch` for Chat Completions requests to Workers AI, over the binding or over REST. */
export function createWorkersAiChatFetch(env: Env): typeof fetch {
  return async (url, init) => {
    const response = await (usesWorkersAiBinding(env) ? sendChatThroughBinding(env, init) : fetch(url, init));
    return response.ok ? response : toOpenAiError(response);
  };
}

/** Converts to and from the formats of legacy models, unless the request streams or has tools. */
async function sendChatThroughBinding(env: Env, init: RequestInit | undefined): Promise<Response> {
  const { model, ...inputs } = JSON.parse(String(init?.body));
  const options = { signal: init?.signal ?? undefined };
  if (inputs.stream || inputs.tools) return runWorkersAiBinding(env, model, inputs, options);
  const schema = isLegacyWorkersAiModel(model) && inputs.response_format?.json_schema?.schema;
  if (schema) inputs.response_format = { type: "json_schema", json_schema: schema };
  const response = await runWorkersAiBinding(env, model, inputs, options);
  if (!response.ok) return response;
  const body = (await response.json()) as Json;
  if (!isJsonObject(body) || body.choices) return Response.json(body);
  const message = { role: "assistant", content: toText(body.response) };
  return Response.json({ model, choices: [{ index: 0, message, finish_reason: "stop" }], usage: body.usage });
}

/** Converts an error response to OpenAI's format. The AI SDK discards any other error body, including its message. */
async function toOpenAiError(response: Response): Promise<Response> {
  const { status, headers } = response;
  const { code, message = `Workers AI responded with status ${status}` } = parseErrorBody(await response.text());
  const retryHeaders = [...headers].filter(([name]) => name.startsWith("retry-after"));
  return Response.json({ error: { code, message } }, { status, headers: retryHeaders });
}
