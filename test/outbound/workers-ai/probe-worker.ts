import { DurableObject } from "cloudflare:workers";
import type { Env } from "../../../worker/env.ts";
import { createLlmClassifier } from "../../../worker/voice/director/llm-classifier.ts";
import { connectToWorkersAi, runOnWorkersAi } from "../../../worker/voice/speech/cascade/services.ts";
import { streamReply } from "../../../worker/voice/speech/llm.ts";

const model = "workers-ai/@cf/google/gemma-4-26b-a4b-it";
const history = [{ role: "caller" as const, text: "my card was charged twice" }];

/** Each kind of request that a call sends through the AI binding. */
const OPERATIONS = {
  director(env: Env, signal: AbortSignal): Promise<unknown> {
    const properties = { edge: { type: "string", enum: ["billing"] } };
    const schema = { type: "object", properties, required: ["edge"], additionalProperties: false };
    return createLlmClassifier(env, { model }, history)({ instructions: "Choose an edge.", schema }, signal);
  },
  async reply(env: Env, signal: AbortSignal): Promise<unknown> {
    const deltas: string[] = [];
    const request = { instructions: "Reply.", tools: [], history };
    await streamReply(
      { env, model, onUsage: () => {}, retryDelaysMs: [] },
      request,
      (delta) => deltas.push(delta),
      signal,
    );
    return deltas.join("");
  },
  async tts(env: Env, signal: AbortSignal): Promise<unknown> {
    const inputs = { text: "Hello.", speaker: "thalia", encoding: "mulaw", sample_rate: 8000, container: "none" };
    const response = await runOnWorkersAi(env, "@cf/deepgram/aura-2-en", inputs, signal);
    return { status: response.status, hasAudio: (await response.arrayBuffer()).byteLength > 0 };
  },
  async stt(env: Env, signal: AbortSignal): Promise<unknown> {
    const inputs = { encoding: "linear16", sample_rate: "16000" };
    const socket = await connectToWorkersAi(env, "@cf/deepgram/flux", inputs, signal);
    const isOpen = socket.readyState === WebSocket.OPEN;
    socket.close();
    return { isOpen };
  },
};

export type Operation = keyof typeof OPERATIONS;

/** Test double for the `Call` Durable Object. */
export class Probe extends DurableObject<Env> {
  async runOperation(operation: Operation): Promise<string> {
    const result = await OPERATIONS[operation](this.env, new AbortController().signal).catch(String);
    return JSON.stringify(result ?? null);
  }
}

export default {
  async fetch(request: Request, env: { PROBE: DurableObjectNamespace<Probe> }): Promise<Response> {
    const [, objectName = "", operation] = new URL(request.url).pathname.split("/");
    return new Response(await env.PROBE.getByName(objectName).runOperation(operation as Operation));
  },
};
