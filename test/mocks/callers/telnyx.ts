import { generateKeyPairSync, randomBytes, randomUUID, sign } from "node:crypto";
import { z } from "zod";
import { createConverter } from "../../../worker/voice/audio/converter.ts";
import { createSeededRandom } from "../latency.ts";
import type { Carrier, StreamProtocol } from "./carrier.ts";
import { PhoneCaller, type PhoneCallOptions } from "./phone.ts";
import type { Verb } from "./twiml.ts";

const { publicKey, privateKey } = generateKeyPairSync("ed25519");
const MIN_CHUNK_BYTES = 160;
const MAX_CHUNK_BYTES = 30 * 8000;
const LATE_FRAME_PROBABILITY = 0.2;

export const TELNYX_SETTINGS = {
  TELNYX_PUBLIC_KEY: Buffer.from(publicKey.export({ format: "jwk" }).x!, "base64url").toString("base64"),
  TELNYX_API_KEY: "telnyx-mock-key",
  TELNYX_ACCOUNT_SID: "00000000-0000-4000-8000-000000000000",
  TELNYX_APPLICATION_SID: "1000000000000000000",
};

export interface TelnyxCallOptions extends PhoneCallOptions {
  /** The codec of the caller's audio, regardless of the TeXML. */
  codec?: "PCMU" | "PCMA";
  /** If set, 20% of frames are delivered out of order. */
  reorderSeed?: number;
  /** Age of the webhook signature's timestamp. */
  signatureAgeSeconds?: number;
}

const messageSchema = z.discriminatedUnion("event", [
  z.strictObject({ event: z.literal("media"), media: z.strictObject({ payload: z.base64() }) }),
  z.strictObject({ event: z.literal("mark"), mark: z.strictObject({ name: z.string().min(1) }) }),
  z.strictObject({ event: z.literal("clear") }),
]);

export function startTelnyxCall(options: TelnyxCallOptions): PhoneCaller {
  return new PhoneCaller(createTelnyxCarrier(options), options);
}

export function createTelnyxCarrier(options: Partial<TelnyxCallOptions>): Carrier {
  const { callSid = `v3:${randomBytes(24).toString("base64url")}`, signatureAgeSeconds = 0 } = options;
  return {
    callId: callSid,
    fields: { AccountSid: TELNYX_SETTINGS.TELNYX_ACCOUNT_SID, CallSid: callSid, Direction: "inbound" },
    sign(url, form) {
      const timestamp = String(Math.floor(Date.now() / 1000) - signatureAgeSeconds);
      const signature = sign(null, Buffer.from(`${timestamp}|${form ?? url}`), privateKey);
      return { "telnyx-timestamp": timestamp, "telnyx-signature-ed25519": signature.toString("base64") };
    },
    openStream(connect) {
      validateStream(connect);
      return createMediaStream(callSid, options);
    },
  };
}

function validateStream({ attributes, children }: Verb): void {
  const { bidirectionalMode, bidirectionalCodec = "PCMU", enableReconnect } = children[0]!.attributes;
  if (attributes.action) throw new Error("TeXML's <Connect> has no action; the next verb runs");
  if (bidirectionalMode !== "rtp" || bidirectionalCodec !== "PCMU")
    throw new Error('<Stream> requires bidirectionalMode="rtp" and bidirectionalCodec="PCMU" to accept mu-law');
  if (enableReconnect !== "false")
    throw new Error('<Stream> requires enableReconnect="false", or it reconnects after every close');
}

function createMediaStream(callSid: string, options: Partial<TelnyxCallOptions>): StreamProtocol {
  const { codec = "PCMU", reorderSeed, from, to } = options;
  const call = { user_id: TELNYX_SETTINGS.TELNYX_ACCOUNT_SID, call_control_id: callSid };
  const stream_id = randomUUID();
  const encoding = codec === "PCMA" ? "alaw" : "mulaw";
  const convert = createConverter({ encoding: "mulaw", rate: 8000 }, { encoding, rate: 8000 });
  const random = createSeededRandom(reorderSeed ?? 0);
  let sequence = 0;
  let chunk = 0;
  let pendingFrames: { due: number; media: object }[] = [];
  const buildMessage = (event: string, body: object) => ({
    event,
    sequence_number: String(++sequence),
    stream_id,
    [event]: body,
  });
  return {
    buildStartMessages: (custom_parameters) => [
      { event: "connected", version: "1.0.0" },
      buildMessage("start", {
        ...call,
        call_session_id: randomUUID(),
        from,
        to,
        custom_parameters,
        media_format: { encoding: codec, sample_rate: 8000, channels: 1 },
      }),
    ],
    buildMediaMessages(frame) {
      const payload = Buffer.from(convert(frame)).toString("base64");
      const position = { chunk: String(++chunk), timestamp: String(chunk * frame.length) };
      const isLate = reorderSeed !== undefined && random() < LATE_FRAME_PROBABILITY;
      const due = chunk + (isLate ? 1 + Math.floor(2 * random()) : 0);
      pendingFrames.unshift({ due, media: buildMessage("media", { track: "inbound", ...position, payload }) });
      const dueFrames = pendingFrames.filter((entry) => entry.due <= chunk);
      pendingFrames = pendingFrames.filter((entry) => entry.due > chunk);
      return dueFrames.map(({ media }) => media);
    },
    buildMarkMessage: (name) => buildMessage("mark", { name }),
    buildDtmfMessage: (digit) => ({ ...buildMessage("dtmf", { digit }), occurred_at: new Date().toISOString() }),
    buildStopMessage: () => buildMessage("stop", call),
    parseFrame(frame) {
      const { data } = messageSchema.safeParse(frame.startsWith("{") && JSON.parse(frame));
      if (!data) throw new Error(`100003: a malformed frame: ${frame.slice(0, 200)}`);
      if (data.event !== "media") return data.event === "mark" ? { mark: data.mark.name } : "clear";
      const audio = Buffer.from(data.media.payload, "base64");
      if (audio.length >= MIN_CHUNK_BYTES && audio.length <= MAX_CHUNK_BYTES) return { audio };
      throw new Error(`100004: chunk duration is ${audio.length / 8} ms; expected 20 ms to 30 s`);
    },
  };
}
