import { html } from "hono/html";
import type { Settings } from "../../../env.ts";
import { type CallInstruction, type CallUrls, type Carrier, postToCarrier } from "../carrier.ts";
import { buildOutboundCallFields, parseWebhookFields, renderTwiml } from "../twiml.ts";
import { hasValidSignature } from "./signature.ts";
import { acceptStream } from "./stream.ts";

const INBOUND_ENV_VARS = ["TELNYX_PUBLIC_KEY", "TELNYX_API_KEY", "TELNYX_ACCOUNT_SID"] as const;
const OUTBOUND_ENV_VARS = [...INBOUND_ENV_VARS, "TELNYX_APPLICATION_SID"] as const;

export const telnyx: Carrier = {
  getCallsApi,

  findMissingEnvVar: (env, operation) =>
    (operation === "place" ? OUTBOUND_ENV_VARS : INBOUND_ENV_VARS).find((name) => !env[name]),

  async parseWebhook(env, _url, request) {
    const body = await request.text();
    const isVerified = await hasValidSignature(env.TELNYX_PUBLIC_KEY ?? "", body, request.headers);
    return isVerified ? parseWebhookFields(new URLSearchParams(body)) : undefined;
  },

  renderInstruction,

  acceptStream,

  /** Starts an outbound call. The response may omit the call id, which is then read from the first webhook. */
  async createCall(env, options, urls) {
    const fields = { ApplicationSid: env.TELNYX_APPLICATION_SID, ...buildOutboundCallFields(options, urls) };
    await postToCallsApi(env, "", "application/json", JSON.stringify(fields));
    return undefined;
  },

  async updateCall(env, callId, instruction, urls) {
    const isSilentHangup = instruction.type === "hang-up" && !instruction.say;
    const fields = new URLSearchParams(
      isSilentHangup ? { Status: "completed" } : { Texml: renderInstruction(instruction, urls) },
    );
    await postToCallsApi(env, `/${encodeURIComponent(callId)}`, "application/x-www-form-urlencoded", String(fields));
  },
};

/**
 * Renders `instruction` as TeXML. Sets `bidirectionalMode` and `enableReconnect`, because by default the stream expects
 * MP3 and reconnects after the Worker closes it.
 */
function renderInstruction(instruction: CallInstruction, urls: CallUrls): string {
  return renderTwiml(
    instruction,
    urls,
    (token) =>
      html`<Connect><Stream url="${urls.socket}" codec="PCMU" bidirectionalMode="rtp" bidirectionalCodec="PCMU" enableReconnect="false"><Parameter name="token" value="${token}"/></Stream></Connect><Redirect>${urls.next}</Redirect>`,
  );
}

function postToCallsApi(env: Settings, path: string, contentType: string, body: string): Promise<unknown> {
  const { url, authorization } = getCallsApi(env);
  return postToCarrier("Telnyx", url + path, {
    headers: { authorization, "Content-Type": contentType },
    body,
  });
}

function getCallsApi(env: Settings): { url: string; authorization: string } {
  return {
    url: `${env.TELNYX_BASE_URL || "https://api.telnyx.com/v2"}/texml/Accounts/${env.TELNYX_ACCOUNT_SID}/Calls`,
    authorization: `Bearer ${env.TELNYX_API_KEY}`,
  };
}
