import { randomBytes } from "node:crypto";
import { getExpectedTwilioSignature } from "twilio/lib/webhooks/webhooks.js";
import { z } from "zod";
import { FRAME_MS } from "./caller.ts";
import type { Carrier, StreamProtocol } from "./carrier.ts";
import { PhoneCaller, type PhoneCallOptions } from "./phone.ts";

export const TWILIO_SETTINGS = { TWILIO_ACCOUNT_SID: `AC${"0".repeat(32)}`, TWILIO_AUTH_TOKEN: "twilio-mock-token" };

export interface TwilioCallOptions extends PhoneCallOptions {
  authToken?: string;
  /** A shared key for SHA-256 signatures, used instead of the Auth Token. */
  signingKey?: string;
}

const streamSid = z.string();
const messageSchema = z.discriminatedUnion("event", [
  z.strictObject({ event: z.literal("media"), streamSid, media: z.strictObject({ payload: z.base64().min(1) }) }),
  z.strictObject({ event: z.literal("mark"), streamSid, mark: z.strictObject({ name: z.string().min(1) }) }),
  z.strictObject({ event: z.literal("clear"), streamSid }),
]);

/** Starts an inbound call, which runs in the background. Use the caller's `waitFor` methods to observe it. */
export function startTwilioCall(options: TwilioCallOptions): PhoneCaller {
  return new PhoneCaller(createTwilioCarrier(options), options);
}

export function createTwilioCarrier(options: Partial<TwilioCallOptions>): Carrier {
  const { authToken = TWILIO_SETTINGS.TWILIO_AUTH_TOKEN, signingKey, callSid = generateSid("CA") } = options;
  const accountSid = TWILIO_SETTINGS.TWILIO_ACCOUNT_SID;
  return {
    callId: callSid,
    fields: { AccountSid: accountSid, CallSid: callSid, ApiVersion: "2010-04-01", Direction: "inbound" },
    sign: (url, form) => ({
      "X-Twilio-Signature": getExpectedTwilioSignature(
        signingKey ?? authToken,
        url,
        Object.fromEntries(form ?? []),
        signingKey ? "HMAC_SHA256" : "HMAC_SHA1",
      ),
      ...(signingKey && { "X-Twilio-Webhooks-Signature-Settings": "key=mock,algorithm=HMAC_SHA256" }),
    }),
    openStream: () => createMediaStream({ accountSid, callSid }),
  };
}

function createMediaStream(call: { accountSid: string; callSid: string }): StreamProtocol {
  const streamSid = generateSid("MZ");
  let sequence = 0;
  let chunkCount = 0;
  const buildMessage = (event: string, body: object) => ({
    event,
    sequenceNumber: String(++sequence),
    streamSid,
    [event]: body,
  });
  return {
    buildStartMessages: (customParameters) => [
      { event: "connected", protocol: "Call", version: "1.0.0" },
      buildMessage("start", {
        ...call,
        streamSid,
        tracks: ["inbound"],
        customParameters,
        mediaFormat: { encoding: "audio/x-mulaw", sampleRate: 8000, channels: 1 },
      }),
    ],
    buildMediaMessages(frame) {
      const position = { timestamp: String(chunkCount * FRAME_MS), chunk: String(++chunkCount) };
      return [buildMessage("media", { track: "inbound", ...position, payload: Buffer.from(frame).toString("base64") })];
    },
    buildMarkMessage: (name) => buildMessage("mark", { name }),
    buildDtmfMessage: (digit) => buildMessage("dtmf", { track: "inbound_track", digit }),
    buildStopMessage: () => buildMessage("stop", call),
    parseFrame(frame) {
      const { data } = messageSchema.safeParse(frame.startsWith("{") && JSON.parse(frame));
      if (data?.streamSid !== streamSid)
        throw new Error(`31924: not a message for this stream: ${frame.slice(0, 200)}`);
      if (data.event === "media") return { audio: Buffer.from(data.media.payload, "base64") };
      return data.event === "mark" ? { mark: data.mark.name } : "clear";
    },
  };
}

function generateSid(prefix: string): string {
  return prefix + randomBytes(16).toString("hex");
}
