import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import twilio from "twilio";
import { afterAll, expect, test } from "vitest";
import { listenOnLoopback } from "../loopback.ts";
import { startCarriers } from "./carriers.ts";

const carriers = await startCarriers();
const { settings } = carriers;

const server = createServer(async (request, response) => {
  const fields = Object.fromEntries(new URLSearchParams(await text(request)));
  const signature = String(request.headers["x-twilio-signature"]);
  const isValid = twilio.validateRequest(settings.TWILIO_AUTH_TOKEN, signature, origin + request.url, fields);
  response.writeHead(isValid ? 200 : 403, { "content-type": "text/xml" }).end("<Response></Response>");
});
const { origin, stop } = await listenOnLoopback(server);

afterAll(() => carriers.stop().then(stop));

test("creates an outbound call through the Twilio SDK, and posts webhooks whose signatures the SDK accepts", async () => {
  const createCall = (token: string) => {
    const client = twilio(settings.TWILIO_ACCOUNT_SID, token);
    client.api.baseUrl = settings.TWILIO_BASE_URL;
    const urls = { url: `${origin}/answered`, statusCallback: `${origin}/status` };
    return client.calls.create({ to: "+14155550123", from: "+14155550100", machineDetection: "Enable", ...urls });
  };
  await expect(createCall("wrong")).rejects.toMatchObject({ status: 401 });
  const { sid: CallSid } = await createCall(settings.TWILIO_AUTH_TOKEN);
  const [outboundCall] = carriers.outboundCalls;
  const caller = outboundCall!.answer({ answeredBy: "machine_start" });
  await caller.waitForHangup();
  expect(caller.webhooks[0]!.fields).toMatchObject({ CallSid, AnsweredBy: "machine_start", To: "+14155550123" });
  expect((await outboundCall!.postStatus("completed")).fields).toMatchObject({ CallSid, CallStatus: "completed" });
});
