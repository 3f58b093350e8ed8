import type { RealtimeAudioFormats } from "openai/resources/realtime/realtime";
import type { Env } from "../../../env.ts";
import { getProviderBaseUrl } from "../../../outbound/models/providers.ts";
import type { AudioFormat } from "../../audio/format.ts";
import { openSocket } from "../socket.ts";

export function buildOpenAiUrl(env: Env, path: string): URL {
  return new URL(getProviderBaseUrl(env, "openai") + path);
}

export function openRealtimeSocket(
  env: Env,
  query: { model: string } | { intent: "transcription" },
  signal: AbortSignal,
): Promise<WebSocket> {
  const url = buildOpenAiUrl(env, `/realtime?${new URLSearchParams(query)}`);
  return openSocket("OpenAI", url, { Authorization: `Bearer ${env.OPENAI_API_KEY}` }, signal);
}

/** Maps `encoding` to a Realtime audio format. The API requires 24 kHz for PCM and 8 kHz for G.711. */
export function toRealtimeFormat({ encoding }: AudioFormat): RealtimeAudioFormats {
  if (encoding === "pcm16") return { type: "audio/pcm", rate: 24000 };
  return { type: encoding === "mulaw" ? "audio/pcmu" : "audio/pcma" };
}
