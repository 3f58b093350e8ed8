import { Buffer } from "node:buffer";
import type {
  RealtimeAudioConfigInput,
  RealtimeClientEvent,
  RealtimeResponseCreateParams,
  RealtimeServerEvent,
} from "openai/resources/realtime/realtime";
import type { Env } from "../../env.ts";
import { resolveModelEndpoint } from "../../outbound/models/providers.ts";
import { encodeFromPcm } from "../audio/codec.ts";
import { closeSocket, sendFrame } from "../carriers/frames.ts";
import { DEFAULT_SPEECH, DEFAULT_TEXT_MODELS } from "../speech/settings.ts";
import { openSocket } from "../speech/socket.ts";
import { fetchOk, MessageQueue } from "./check.ts";
import { TEST_FORMAT } from "./speech.ts";

const RESPONSE_TIMEOUT_MS = 6_000;
/** A prompt that exceeds the minimum length for prompt caching. */
const LONG_PROMPT = "You are the front desk of a gym, and you answer every question in one word. ".repeat(80);

interface ProbeSession {
  send(event: RealtimeClientEvent): void;
  waitForEvent<Type extends RealtimeServerEvent["type"]>(type: Type): Promise<RealtimeServerEvent & { type: Type }>;
}

export function requestOpenAi(env: Env, path: string, signal: AbortSignal, body?: object): Promise<Response> {
  const { baseUrl, key } = resolveModelEndpoint(env, DEFAULT_TEXT_MODELS.openai);
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
  return fetchOk("OpenAI", `${baseUrl}${path}`, {
    method: body ? "POST" : "GET",
    headers,
    body: JSON.stringify(body),
    signal,
  });
}

async function openSession(env: Env, input: RealtimeAudioConfigInput, signal: AbortSignal): Promise<ProbeSession> {
  const { baseUrl, key, name } = resolveModelEndpoint(env, `openai/${DEFAULT_SPEECH.model}`);
  const url = new URL(`${baseUrl}/realtime?model=${name}`);
  const socket = await openSocket("OpenAI", url, { Authorization: `Bearer ${key}` }, signal);
  signal.addEventListener("abort", () => closeSocket(socket));
  const queue = new MessageQueue<RealtimeServerEvent>(signal);
  socket.addEventListener("message", ({ data }) => queue.enqueue(JSON.parse(data as string)));
  const probe: ProbeSession = {
    send: (event) => sendFrame(socket, JSON.stringify(event)),
    async waitForEvent(type) {
      const event = (
        await queue.readUntil((candidate) => candidate.type === type || candidate.type === "error", RESPONSE_TIMEOUT_MS)
      )?.at(-1);
      if (!event || event.type === "error")
        throw new Error(event?.error.message ?? `no ${type} event within ${RESPONSE_TIMEOUT_MS} ms`);
      return event as RealtimeServerEvent & { type: typeof type };
    },
  };
  probe.send({ type: "session.update", session: { type: "realtime", audio: { input } } });
  await probe.waitForEvent("session.updated");
  return probe;
}

export async function probeServerVadTranscripts(env: Env, audio: Uint8Array[], signal: AbortSignal): Promise<string> {
  const input: RealtimeAudioConfigInput = {
    format: { type: "audio/pcmu" },
    transcription: { model: "gpt-transcribe" },
    turn_detection: { type: "server_vad", create_response: false },
  };
  const probe = await openSession(env, input, signal);
  const trailingSilence = encodeFromPcm(new Int16Array(TEST_FORMAT.rate), TEST_FORMAT.encoding);
  probe.send({
    type: "input_audio_buffer.append",
    audio: Buffer.concat([...audio, trailingSilence]).toString("base64"),
  });
  const { transcript } = await probe.waitForEvent("conversation.item.input_audio_transcription.completed");
  return `They come: "${transcript}"`;
}

export async function probePromptCaching(env: Env, signal: AbortSignal): Promise<string> {
  const probe = await openSession(env, { turn_detection: null }, signal);
  const createItem = (role: "user" | "system", text: string) => ({
    type: "message",
    role,
    content: [{ type: "input_text", text }],
  });
  async function measureCachedTokens(instructions: string, ...extraItems: object[]): Promise<string> {
    const input = [createItem("user", "Hello"), ...extraItems] as RealtimeResponseCreateParams["input"];
    probe.send({
      type: "response.create",
      response: { conversation: "none", output_modalities: ["text"], max_output_tokens: 16, instructions, input },
    });
    const { usage } = (await probe.waitForEvent("response.done")).response;
    return `${usage?.input_token_details?.cached_tokens ?? 0} of ${usage?.input_tokens ?? 0}`;
  }
  await measureCachedTokens(LONG_PROMPT);
  const changedUsage = await measureCachedTokens(`${LONG_PROMPT}Ask for a name.`);
  const appendedUsage = await measureCachedTokens(LONG_PROMPT, createItem("system", "Ask for a name."));
  return `${changedUsage} tokens are cached when a node's instructions change, and ${appendedUsage} with a system item instead.`;
}

export async function probeDecisionsApi(env: Env, signal: AbortSignal): Promise<string> {
  const startedAt = Date.now();
  const questions = [{ type: "predicate", name: "greets", instructions: "The caller said hello." }];
  const { name: model } = resolveModelEndpoint(env, DEFAULT_TEXT_MODELS.openai);
  await (await requestOpenAi(env, "/decisions", signal, { model, input: "Hello", questions })).text();
  return `This account has access. It answered in ${Date.now() - startedAt} ms.`;
}
