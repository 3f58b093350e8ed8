import type { Fields } from "./carrier.ts";
import type { PhoneCaller } from "./phone.ts";
import { createTelnyxCarrier, startTelnyxCall, type TelnyxCallOptions } from "./telnyx.ts";
import { createTwilioCarrier, startTwilioCall, type TwilioCallOptions } from "./twilio.ts";
import { type PostedWebhook, WebhookClient } from "./webhooks.ts";

export const CARRIERS = {
  twilio: { call: startTwilioCall, carrier: createTwilioCarrier },
  telnyx: { call: startTelnyxCall, carrier: createTelnyxCarrier },
};

export type CarrierName = keyof typeof CARRIERS;
export type CallOptions = TwilioCallOptions & TelnyxCallOptions;

/** A call created through a carrier's REST API. It rings until a test calls `answer` or `postStatus`. */
export class OutboundCall {
  readonly carrier: CarrierName;
  readonly callSid: string;
  /** The fields of the create request. */
  readonly fields: Fields;
  readonly #startCall: (options: CallOptions) => PhoneCaller;

  constructor(carrier: CarrierName, fields: Fields, call: (options: CallOptions) => PhoneCaller) {
    this.carrier = carrier;
    this.callSid = CARRIERS[carrier].carrier({}).callId;
    this.fields = fields;
    this.#startCall = call;
  }

  /** Reports `answeredBy` only if the create request set `MachineDetection`. Posts no status callback. */
  answer({ answeredBy = "human", ...options }: Partial<CallOptions> & { answeredBy?: string } = {}): PhoneCaller {
    const amdFields = this.fields.MachineDetection ? { AnsweredBy: answeredBy } : undefined;
    return this.#startCall({ ...this.#options, fields: { ...this.#options.fields, ...amdFields }, ...options });
  }

  /** Posts the status callback. A carrier may do so in any order, and more than once. */
  postStatus(CallStatus: string, options: Partial<CallOptions> = {}): Promise<PostedWebhook> {
    const { StatusCallback } = this.fields;
    if (!StatusCallback) throw new Error("The create request has no StatusCallback");
    const webhooks = new WebhookClient(CARRIERS[this.carrier].carrier(this.#options), { ...this.#options, ...options });
    return webhooks.post(StatusCallback, { CallStatus });
  }

  get #options(): CallOptions {
    const { Url = "", From: from, To: to } = this.fields;
    return { url: Url, from, to, callSid: this.callSid, fields: { Direction: "outbound-api" } };
  }
}
