import { createServer, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { z } from "zod";
import { FaultInjector } from "../fault-injector.ts";
import { listenOnLoopback } from "../loopback.ts";
import type { Fields } from "./carrier.ts";
import { CARRIERS, type CallOptions, type CarrierName, OutboundCall } from "./outbound-call.ts";
import type { PhoneCaller } from "./phone.ts";
import { TELNYX_SETTINGS } from "./telnyx.ts";
import { TWILIO_SETTINGS } from "./twilio.ts";
import { parseVerbs } from "./twiml.ts";

const { TWILIO_ACCOUNT_SID, TWILIO_AUTH_TOKEN } = TWILIO_SETTINGS;
const createCallSchema = z.strictObject({
  To: z.e164(),
  From: z.e164(),
  Url: z.url(),
  StatusCallback: z.url().optional(),
  StatusCallbackEvent: z.string().optional(),
  MachineDetection: z.enum(["Enable", "DetectMessageEnd"]).optional(),
  Timeout: z.unknown().optional(),
  TimeLimit: z.unknown().optional(),
});

/** REST API definitions by carrier. The capture group of `path` is the SID of the call to update. */
const APIS = {
  twilio: {
    path: new RegExp(`^/2010-04-01/Accounts/${TWILIO_ACCOUNT_SID}/Calls(?:/([^/]+))?\\.json$`),
    authorization: `Basic ${btoa(`${TWILIO_ACCOUNT_SID}:${TWILIO_AUTH_TOKEN}`)}`,
    markupField: "Twiml",
    order: createCallSchema,
    // Only Twilio guarantees a call SID in the response.
    buildCreateResponse: ({ callSid, fields }: OutboundCall) => ({ sid: callSid, to: fields.To, status: "queued" }),
    error: (status: number, message: string) => ({ code: 20000 + status, message, status }),
  },
  telnyx: {
    path: new RegExp(`^/v2/texml/Accounts/${TELNYX_SETTINGS.TELNYX_ACCOUNT_SID}/Calls(?:/([^/]+))?$`),
    authorization: `Bearer ${TELNYX_SETTINGS.TELNYX_API_KEY}`,
    markupField: "Texml",
    order: createCallSchema.extend({ ApplicationSid: z.literal(TELNYX_SETTINGS.TELNYX_APPLICATION_SID) }),
    buildCreateResponse: ({ fields }: OutboundCall) => ({ from: fields.From, to: fields.To, status: "queued" }),
    error: (status: number, detail: string) => ({ errors: [{ code: String(10000 + status), title: detail, detail }] }),
  },
};

/** Mocks the Twilio and Telnyx REST APIs and tracks the calls that they can update. */
export async function startCarriers() {
  const faults = new FaultInjector<"refuse" | "hang">();
  const outboundCalls: OutboundCall[] = [];
  const updates: { carrier: CarrierName; callSid: string; fields: Fields }[] = [];
  const callers = new Map<string, PhoneCaller>();

  function startCall(carrier: CarrierName, options: CallOptions): PhoneCaller {
    const caller = CARRIERS[carrier].call(options);
    callers.set(caller.callSid, caller);
    return caller;
  }

  function updateCall(carrier: CarrierName, callSid: string, fields: Fields): [number, object | string] {
    const caller = callers.get(callSid);
    const twiml = fields[APIS[carrier].markupField];
    if (!caller) return [404, "No such call"];
    if (caller.endedAt) return [422, "The call has already ended"];
    if (!twiml && fields.Status !== "completed")
      return [400, `An update requires ${APIS[carrier].markupField} or Status=completed`];
    caller.replaceVerbs(twiml ? parseVerbs(twiml) : []);
    updates.push({ carrier, callSid, fields });
    return [200, { sid: callSid, status: twiml ? "in-progress" : "completed" }];
  }

  async function handleRequest(carrier: CarrierName, request: IncomingMessage): Promise<[number, object | string]> {
    const api = APIS[carrier];
    const body = await text(request);
    const [matchedPath, callSid] = request.url?.replace(/\?PageSize=\d+$/, "").match(api.path) ?? [];
    if (faults.shouldTrigger("refuse")) return [503, "The service is unavailable"];
    if (request.headers.authorization !== api.authorization) return [401, "Authentication failed"];
    if (matchedPath && !callSid && request.method === "GET") return [200, { calls: [] }];
    if (!matchedPath || request.method !== "POST") return [404, "No such resource"];
    const isJson = carrier === "telnyx" && request.headers["content-type"]?.includes("json");
    const fields: Fields = isJson ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body));
    if (callSid) return updateCall(carrier, decodeURIComponent(callSid), fields);
    const { error } = api.order.safeParse(fields);
    if (error) return [400, z.prettifyError(error)];
    outboundCalls.push(new OutboundCall(carrier, fields, (options) => startCall(carrier, options)));
    return [201, api.buildCreateResponse(outboundCalls.at(-1)!)];
  }

  const server = createServer(async (request, response) => {
    if (faults.shouldTrigger("hang")) return;
    const carrier = request.url?.startsWith("/v2/") ? "telnyx" : "twilio";
    const [status, body] = await handleRequest(carrier, request).catch((error: Error) => [400, error.message] as const);
    response.writeHead(status, { "content-type": "application/json" });
    response.end(JSON.stringify(typeof body === "string" ? APIS[carrier].error(status, body) : body));
  });
  const { origin, stop } = await listenOnLoopback(server);

  return {
    /** Environment variables that direct Callsheet to this mock. */
    settings: { ...TWILIO_SETTINGS, ...TELNYX_SETTINGS, TWILIO_BASE_URL: origin, TELNYX_BASE_URL: `${origin}/v2` },
    call: startCall,
    outboundCalls,
    updates,
    faults,
    /** Stops the server and hangs up all active calls. */
    async stop() {
      await Promise.all([...callers.values()].map((caller) => caller.hangUp()));
      await stop();
    },
  };
}
