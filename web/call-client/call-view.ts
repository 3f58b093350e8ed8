import type { ServerMessage } from "../../worker/voice/carriers/web/messages.ts";

export type Caption = Extract<ServerMessage, { type: "caption" }>;

/** The state required to render a call. */
export interface CallView {
  status: "connecting" | "live" | "reconnecting" | "ended";
  callId?: string;
  captions: Caption[];
  /** False when only text input is available. */
  hasAudioInput: boolean;
  muted: boolean;
  agentSpeaking: boolean;
  /** True when STT and TTS run in the browser instead of on the server. */
  browserSpeech: boolean;
  /** The reason that audio input is unavailable. */
  audioInputError?: string;
  error?: string;
  /** The phone number that the call was transferred to. */
  transfer?: string;
}

export const INITIAL_CALL_VIEW: CallView = {
  status: "connecting",
  captions: [],
  hasAudioInput: false,
  muted: false,
  agentSpeaking: false,
  browserSpeech: false,
};

export const DTMF_KEYS = [..."123456789*0#"];

export const BROWSER_SPEECH_NOTICE =
  "This call uses your browser's speech, which may send audio to the browser's vendor.";

export function describeStatus(view: CallView): string {
  if (view.status === "connecting") return "Connecting…";
  if (view.status === "reconnecting") return "Reconnecting…";
  if (view.status === "ended") return "Call ended";
  if (view.agentSpeaking) return "Speaking";
  if (!view.hasAudioInput) return "Connected";
  return view.muted ? "Muted" : "Listening";
}
