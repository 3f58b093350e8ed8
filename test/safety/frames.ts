import * as fc from "fast-check";

export const TWILIO_START = {
  event: "start",
  start: {
    streamSid: "MZ1",
    callSid: "CA1",
    customParameters: { token: "right" },
    mediaFormat: { encoding: "audio/x-mulaw", sampleRate: 8000 },
  },
};
export const TELNYX_START = {
  event: "start",
  start: { custom_parameters: { token: "right" }, media_format: { encoding: "PCMA", sample_rate: 8000 } },
};

const unexpectedValue = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.string({ unit: "binary" }),
  fc.constantFrom("\ud800", "__proto__", -1, 2 ** 53, { toString: 1, valueOf: 1 }),
);
const mixWithUnexpected = (validValue: fc.Arbitrary<unknown>) =>
  fc.oneof({ arbitrary: validValue, weight: 3 }, unexpectedValue);
const createMessageArbitrary = (field: string, name: string, fields: Record<string, fc.Arbitrary<unknown>>) =>
  fc.record({ [field]: fc.constant(name), ...fields });

/**
 * Generates complete and truncated messages with unexpected values, mixed with random data. Never generates a hangup.
 */
function createFrameArbitrary(...shapes: fc.Arbitrary<unknown>[]): fc.Arbitrary<string | Uint8Array> {
  const completeFrame = fc.oneof(...shapes).map((message) => JSON.stringify(message));
  return fc.oneof(
    { arbitrary: completeFrame, weight: 8 },
    fc.tuple(completeFrame, fc.nat(40)).map(([text, length]) => text.slice(0, length)),
    fc.json({ maxDepth: 3 }),
    fc.uint8Array({ maxLength: 999, size: "max" }),
    fc.constantFrom("", "[".repeat(50_000), " ".repeat(300_000), new Uint8Array(300_000)),
  );
}

export const carrierFrames = createFrameArbitrary(
  createMessageArbitrary("event", "media", {
    media: mixWithUnexpected(
      fc.record({
        chunk: mixWithUnexpected(fc.nat(12).map(String)),
        payload: mixWithUnexpected(fc.base64String({ maxLength: 400, size: "max" })),
      }),
    ),
  }),
  createMessageArbitrary("event", "mark", {
    mark: mixWithUnexpected(fc.record({ name: mixWithUnexpected(fc.nat(9).map(String)) })),
  }),
  createMessageArbitrary("event", "dtmf", {
    dtmf: mixWithUnexpected(fc.record({ digit: mixWithUnexpected(fc.constantFrom("1", "#", "A", "12")) })),
  }),
  createMessageArbitrary("event", "error", { payload: mixWithUnexpected(fc.record({ title: unexpectedValue })) }),
  createMessageArbitrary("event", "start", { start: unexpectedValue }),
);

export const browserFrames = createFrameArbitrary(
  createMessageArbitrary("type", "text", { text: mixWithUnexpected(fc.constantFrom("", "{{ 1 }}", "a".repeat(4001))) }),
  createMessageArbitrary("type", "digits", {
    digits: mixWithUnexpected(fc.constantFrom("#", "*", "", "1".repeat(65))),
  }),
  createMessageArbitrary("type", "mark", { name: mixWithUnexpected(fc.nat(9).map(String)) }),
);
