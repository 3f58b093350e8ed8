import { html } from "hono/html";
import type { Settings } from "../../../env.ts";
import { type Carrier, postToCarrier } from "../carrier.ts";
import { buildOutboundCallFields, parseWebhookFields, renderTwiml } from "../twiml.ts";
import { hasValidSignature } from "./signature.ts";
import { acceptStream } from "./stream.ts";

export const twilio: Carrier = {
  getCallsApi,

  findMissingEnvVar(env, operation) {
    if (operation === "place") return (["TWILIO_ACCOUNT_SID", "TWILIO_AUTH_TOKEN"] as const).find((name) => !env[name]);
    return env.TWILIO_AUTH_TOKEN || env.TWILIO_SIGNING_KEY ? undefined : "TWILIO_AUTH_TOKEN";
  },

  async parseWebhook(env, url, request) {
    const form = new URLSearchParams(await request.text());
    return (await hasValidSignature(env, url, form, request.headers)) ? parseWebhookFields(form) : undefined;
  },

  // Twilio documents both the `action` URL and the next verb as running after a stream closes, so both target
  // `urls.next`.
  renderInstruction: (instruction, urls) =>
    renderTwiml(
      instruction,
      urls,
      (token) =>
        html`<Connect action="${urls.next}"><Stream url="${urls.socket}"><Parameter name="token" value="${token}"/></Stream></Connect><Redirect>${urls.next}</Redirect>`,
    ),

  acceptStream,

  async createCall(env, options, urls) {
    const { url, authorization } = getCallsApi(env);
    const { sid } = await postToCarrier<{ sid: string }>("Twilio", url, {
      headers: { authorization },
      body: new URLSearchParams(buildOutboundCallFields(options, urls)),
    });
    return sid;
  },
};

function getCallsApi(env: Settings): { url: string; authorization: string } {
  return {
    url: `${env.TWILIO_BASE_URL || "https://api.twilio.com"}/2010-04-01/Accounts/${env.TWILIO_ACCOUNT_SID}/Calls.json`,
    authorization: `Basic ${btoa(`${env.TWILIO_ACCOUNT_SID}:${env.TWILIO_AUTH_TOKEN}`)}`,
  };
}
