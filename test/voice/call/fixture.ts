import { afterAll, afterEach, beforeAll, expect } from "vitest";
import type { Settings } from "../../../worker/env.ts";
import type { CallRecord } from "../../../worker/voice/record.ts";
import type { MockCaller } from "../../mocks/callers/caller.ts";
import { startCarriers } from "../../mocks/callers/carriers.ts";
import type { PhoneCaller } from "../../mocks/callers/phone.ts";
import { startWebCall, type WebCaller } from "../../mocks/callers/web.ts";
import { startOpenAi } from "../../mocks/openai/server.ts";
import { startApp } from "../../support/app.ts";
import { waitUntil } from "../../support/wait-until.ts";

export type TransportName = "twilio" | "telnyx" | "web";

/**
 * Caller options for 4x real time. Endpointing is unaffected, because it measures audio duration, not wall-clock time.
 */
export const FAST_CALLER_OPTIONS = { speed: 4 } as const;

/**
 * Starts the built Worker and the mocks for one test file. A test fails if it causes a protocol error in the OpenAI
 * mock. `startOtherMocks` returns additional settings for the Worker.
 */
export function setUpCallFixture(startOtherMocks?: () => Promise<Settings>) {
  const callers: MockCaller[] = [];
  let numberCount = 0;

  const fixture = {
    app: undefined as unknown as Awaited<ReturnType<typeof startApp>>,
    openai: undefined as unknown as Awaited<ReturnType<typeof startOpenAi>>,
    carriers: undefined as unknown as Awaited<ReturnType<typeof startCarriers>>,
    /** The number of protocol errors already attributed to earlier tests or to injected faults. */
    expectedErrorCount: 0,

    /** Publishes `document` and assigns a new phone number to it. */
    async publishWithNumber(carrier: "twilio" | "telnyx", document: object, speech?: object) {
      const workflowId = await fixture.app.publish(document, { speech });
      const number = `+1415555${String(1000 + numberCount++)}`;
      await fixture.app.ok("PUT", `/numbers/${encodeURIComponent(number)}`, { workflowId, carrier });
      return { workflowId, number };
    },

    dialNumber(carrier: "twilio" | "telnyx", to: string, options: object = {}): PhoneCaller {
      const url = `${fixture.app.origin}/api/phone/${carrier}/voice`;
      return fixture.trackCaller(fixture.carriers.call(carrier, { url, to, ...FAST_CALLER_OPTIONS, ...options }));
    },

    async startPhoneCall(document: object, { carrier = "twilio", speech, ...options }: any = {}): Promise<PhoneCaller> {
      return fixture.dialNumber(carrier, (await fixture.publishWithNumber(carrier, document, speech)).number, options);
    },

    async startWebCall(document: object, { speech, ...options }: any = {}): Promise<WebCaller> {
      const id = await fixture.app.publish(document, { speech });
      const { socketUrl } = await fixture.app.ok("POST", `/workflows/${id}/calls`, { channel: "web" });
      return fixture.trackCaller(await startWebCall(socketUrl, { ...FAST_CALLER_OPTIONS, ...options }));
    },

    startCall(transport: TransportName, document: object, options: object = {}): Promise<PhoneCaller | WebCaller> {
      return transport === "web"
        ? fixture.startWebCall(document, options)
        : fixture.startPhoneCall(document, { carrier: transport, ...options });
    },

    trackCaller<Caller extends MockCaller>(caller: Caller): Caller {
      callers.push(caller);
      return caller;
    },

    getCallId(caller: PhoneCaller | WebCaller): string {
      return "streams" in caller ? caller.streams[0]!.url.split("/").at(-2)! : caller.callId!;
    },

    /** Polls the call record until `predicate` is truthy. By default, waits until the call has an outcome. */
    waitForRecord(call: PhoneCaller | WebCaller | string, predicate = (record: CallRecord): unknown => record.outcome) {
      return waitUntil(async () => {
        const record: CallRecord = await fixture.app.ok(
          "GET",
          `/calls/${typeof call === "string" ? call : fixture.getCallId(call)}`,
        );
        return predicate(record) && record;
      }, 25_000) as Promise<CallRecord>;
    },
  };

  beforeAll(async () => {
    [fixture.openai, fixture.carriers] = await Promise.all([startOpenAi(), startCarriers()]);
    fixture.app = await startApp({
      ...fixture.openai.settings,
      ...fixture.carriers.settings,
      ...(await startOtherMocks?.()),
    });
  });
  afterEach(async () => {
    await Promise.all(callers.splice(0).map((caller) => caller.endedAt ?? caller.hangUp()));
    const protocolErrors = fixture.openai.getProtocolErrors().slice(fixture.expectedErrorCount);
    fixture.expectedErrorCount += protocolErrors.length;
    fixture.openai.faults.clear();
    fixture.openai.latency.set("instant");
    fixture.openai.llm.handler = undefined;
    expect(protocolErrors).toEqual([]);
  });
  afterAll(() => Promise.all([fixture.app.stop(), fixture.openai.stop(), fixture.carriers.stop()]));
  return fixture;
}

export const getTranscriptLines = (record: CallRecord) => record.transcript.map(({ role, text }) => `${role}: ${text}`);
export const filterEvents = (record: CallRecord, type: string): any[] =>
  record.events.filter((event) => event.type === type);
