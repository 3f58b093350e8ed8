// Layers that may not import each other share only these types, through the bindings in `Env`.
import type { Chat } from "./agents/chat/chat-object.ts";
import type { Run } from "./agents/run/run-object.ts";
import type { ObjectNamespace } from "./durable/stub.ts";
import type { Leases } from "./store/leases-object.ts";
import type { Call } from "./voice/call/call-object.ts";

/**
 * Environment variable names. Values come from the environment or `.dev.vars` locally, and Worker secrets in
 * production.
 */
export const SETTINGS = [
  "CALLSHEET_TOKEN",
  "CALLSHEET_SECRET_KEY",
  "CALLSHEET_PUBLIC_URL",
  "CALLSHEET_TRANSFER_CALLER_ID",
  "OPENAI_API_KEY",
  "OPENAI_BASE_URL",
  "ANTHROPIC_API_KEY",
  "ANTHROPIC_BASE_URL",
  "GOOGLE_API_KEY",
  "GOOGLE_BASE_URL",
  "OPENROUTER_API_KEY",
  "OPENROUTER_BASE_URL",
  "CUSTOM_MODEL_URL",
  "CUSTOM_MODEL_KEY",
  "WORKERS_AI_API_KEY",
  "WORKERS_AI_BASE_URL",
  "DEEPGRAM_API_KEY",
  "DEEPGRAM_BASE_URL",
  "CARTESIA_API_KEY",
  "CARTESIA_BASE_URL",
  "ELEVENLABS_API_KEY",
  "ELEVENLABS_BASE_URL",
  "TWILIO_ACCOUNT_SID",
  "TWILIO_AUTH_TOKEN",
  "TWILIO_SIGNING_KEY",
  "TWILIO_BASE_URL",
  "TELNYX_API_KEY",
  "TELNYX_PUBLIC_KEY",
  "TELNYX_ACCOUNT_SID",
  "TELNYX_APPLICATION_SID",
  "TELNYX_BASE_URL",
] as const;

export type Settings = { [Name in (typeof SETTINGS)[number]]?: string };

export interface Env extends Settings {
  DB: D1Database;
  BUCKET: R2Bucket;
  ASSETS: Fetcher;
  /** The Workers AI binding. Undefined in local mode, which requires no Cloudflare account. */
  AI?: Ai;
  CALL: ObjectNamespace<Call>;
  RUN: ObjectNamespace<Run>;
  CHAT: ObjectNamespace<Chat>;
  LEASES: ObjectNamespace<Leases>;
  /** Set only in local mode. Allows tools to request loopback addresses. */
  CALLSHEET_LOCAL?: string;
}
