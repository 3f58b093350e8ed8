import type { Env } from "../../../env.ts";
import { findMissingProviderEnvVar, usesWorkersAiBinding } from "../../../outbound/models/providers.ts";
import { runWorkersAiBinding } from "../../../outbound/workers-ai.ts";
import { openSocket, upgradeToSocket } from "../socket.ts";

/** The cascade's STT and TTS services. */
export const SERVICES = {
  "workers-ai": { name: "Workers AI", key: "WORKERS_AI_API_KEY", url: "WORKERS_AI_BASE_URL", origin: "" },
  deepgram: { name: "Deepgram", key: "DEEPGRAM_API_KEY", url: "DEEPGRAM_BASE_URL", origin: "https://api.deepgram.com" },
  cartesia: { name: "Cartesia", key: "CARTESIA_API_KEY", url: "CARTESIA_BASE_URL", origin: "https://api.cartesia.ai" },
  elevenlabs: {
    name: "ElevenLabs",
    key: "ELEVENLABS_API_KEY",
    url: "ELEVENLABS_BASE_URL",
    origin: "https://api.elevenlabs.io",
  },
} as const;

export type Service = keyof typeof SERVICES;

export function findMissingServiceEnvVar(env: Env, service: Service): string | undefined {
  if (service === "workers-ai") return findMissingProviderEnvVar(env, service);
  return env[SERVICES[service].key] ? undefined : SERVICES[service].key;
}

export function postToService(
  env: Env,
  service: Service,
  { path, query, body }: { path: string; query?: Record<string, string>; body: object },
  signal: AbortSignal,
): Promise<Response> {
  const headers = { ...buildHeaders(env, service), "Content-Type": "application/json" };
  return fetch(buildUrl(env, service, path, query), { method: "POST", headers, body: JSON.stringify(body), signal });
}

export function connectToService(
  env: Env,
  service: Service,
  { path, query }: { path: string; query: Record<string, string> },
  signal: AbortSignal,
): Promise<WebSocket> {
  return openSocket(SERVICES[service].name, buildUrl(env, service, path, query), buildHeaders(env, service), signal);
}

export function runOnWorkersAi(env: Env, model: string, inputs: object, signal: AbortSignal): Promise<Response> {
  return usesWorkersAiBinding(env)
    ? runWorkersAiBinding(env, model, inputs, { signal })
    : postToService(env, "workers-ai", { path: `/run/${model}`, body: inputs }, signal);
}

/** Opens a WebSocket to Workers AI. `signal` aborts only the upgrade, and does not close the returned socket. */
export async function connectToWorkersAi(
  env: Env,
  model: string,
  inputs: Record<string, string>,
  signal: AbortSignal,
): Promise<WebSocket> {
  if (!usesWorkersAiBinding(env))
    return connectToService(env, "workers-ai", { path: `/run/${model}`, query: inputs }, signal);
  signal.throwIfAborted();
  return upgradeToSocket("Workers AI", signal, (upgradeSignal) =>
    runWorkersAiBinding(env, model, inputs, { websocket: true, signal: upgradeSignal }),
  );
}

/**
 * Builds a service URL. Strips a trailing version from the base URL; the Workers AI base URL always includes one, for
 * Chat Completions.
 */
function buildUrl(env: Env, service: Service, path: string, query?: Record<string, string>): URL {
  const { url: urlVariable, origin } = SERVICES[service];
  const url = new URL((env[urlVariable] || origin).replace(/(\/v\d)?\/*$/, "") + path);
  url.search = new URLSearchParams(query).toString();
  return url;
}

function buildHeaders(env: Env, service: Service): Record<string, string> {
  const key = env[SERVICES[service].key] ?? "";
  if (service === "elevenlabs") return { "xi-api-key": key };
  if (service === "cartesia") return { Authorization: `Bearer ${key}`, "Cartesia-Version": "2026-08-14" };
  return { Authorization: `${service === "deepgram" ? "Token" : "Bearer"} ${key}` };
}
