import { describe, expect, test } from "vitest";
import { selectTransferCallerId } from "../../worker/voice/carriers/caller-id.ts";
import { buildCallUrls } from "../../worker/voice/carriers/carrier.ts";
import { CARRIERS } from "../../worker/voice/carriers/carriers.ts";
import { parseVerbs } from "../mocks/callers/twiml.ts";

const DIALED_NUMBER = "+14155550100";

describe.each(Object.entries(CARRIERS))("%s", (name, carrier) => {
  const urls = buildCallUrls("https://voice.example", name, "call");

  test("redirects to the next instruction when the stream closes", () => {
    const verbs = parseVerbs(carrier.renderInstruction({ type: "stream", token: "token" }, urls));
    expect(verbs).toMatchObject([{ name: "Connect" }, { name: "Redirect", text: urls.next }]);
  });

  test.each([DIALED_NUMBER, undefined])("dials a transfer with callerId %s", (callerId) => {
    const [dial] = parseVerbs(
      carrier.renderInstruction({ type: "dial", to: "+14155550199", leg: 0, isWarm: false, callerId }, urls),
    );
    expect([dial?.name, dial?.attributes.callerId]).toEqual(["Dial", callerId]);
  });
});

describe("selectTransferCallerId", () => {
  test("uses the caller's number as the caller id by default", () => {
    expect(selectTransferCallerId({}, "+442079460123", DIALED_NUMBER)).toBeUndefined();
  });

  test.each([undefined, "", "Anonymous", "+266696687", "sip:a@example.com"])("replaces the caller id %j", (from) => {
    expect(selectTransferCallerId({}, from, DIALED_NUMBER)).toBe(DIALED_NUMBER);
  });

  test("uses the dialed number when configured, except on an outbound call", () => {
    const env = { CALLSHEET_TRANSFER_CALLER_ID: "workflow" };
    expect(selectTransferCallerId(env, "+442079460123", DIALED_NUMBER)).toBe(DIALED_NUMBER);
    expect(selectTransferCallerId(env, "+442079460123", undefined)).toBeUndefined();
  });
});
