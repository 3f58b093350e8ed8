import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { acceptStream as acceptTelnyx } from "../../worker/voice/carriers/telnyx/stream.ts";
import type { TransportHandlers } from "../../worker/voice/carriers/transport.ts";
import { acceptStream as acceptTwilio } from "../../worker/voice/carriers/twilio/stream.ts";
import { acceptBrowserSocket } from "../../worker/voice/carriers/web/socket.ts";
import { browserFrames, carrierFrames, TELNYX_START, TWILIO_START } from "./frames.ts";

const FUZZ_OPTIONS = { seed: 20270103, numRuns: 300 };

/** Creates a fake socket that, unlike a real one, propagates listener exceptions to the test. */
function createFakeSocket() {
  const listeners = new Map<string, (event?: object) => void>();
  const socket = {
    readyState: WebSocket.OPEN as number,
    accept() {},
    send() {},
    addEventListener: (type: string, listener: () => void) => listeners.set(type, listener),
    close() {
      socket.readyState = WebSocket.CLOSED;
      listeners.get("close")!();
    },
    receive: (frame: string | Uint8Array) =>
      listeners.get("message")!({ data: typeof frame === "string" ? frame : frame.buffer }),
  };
  return socket;
}

/** Creates transport handlers that assert the invariants on which a call depends. */
function createStrictCall() {
  const receivedDigits: string[] = [];
  const handlers: TransportHandlers = {
    onAudio: (bytes) => expect(bytes.byteLength).toBeLessThanOrEqual(256 * 1024),
    onMark: (mark) => expect(mark).toBeTypeOf("string"),
    onDtmf(digits) {
      expect(digits).toMatch(/^[0-9*#]{1,64}$/);
      receivedDigits.push(digits);
    },
    onText: (text) => expect(text.length).toBeLessThanOrEqual(4000),
    onMalformedFrame: (reason) => expect(reason).toBeTypeOf("string"),
    onHangup: () => expect.unreachable(),
    onDisconnect() {},
  };
  return { handlers, receivedDigits };
}

describe.each([
  ["Twilio", acceptTwilio, TWILIO_START],
  ["Telnyx", acceptTelnyx, TELNYX_START],
] as const)("%s's stream", (_name, acceptStream, start) => {
  function runStream(frames: (string | Uint8Array)[]) {
    const [socket, call] = [createFakeSocket(), createStrictCall()];
    acceptStream(socket as any, ({ token }) => (token === "right" ? call.handlers : undefined));
    for (const frame of [...frames, '{"event":"dtmf","dtmf":{"digit":"7"}}']) socket.receive(frame);
    const { readyState } = socket;
    socket.close();
    return { readyState, receivedDigits: call.receivedDigits };
  }

  test("stays open after arbitrary frames, and processes the next valid frame", async () => {
    const property = fc.property(fc.array(carrierFrames, { maxLength: 30, size: "max" }), (frames) => {
      const { readyState, receivedDigits } = runStream([JSON.stringify(start), ...frames]);
      expect([readyState, receivedDigits.at(-1)]).toEqual([WebSocket.OPEN, "7"]);
    });
    await fc.assert(property, FUZZ_OPTIONS);
  });

  test("forwards no frames without a valid token", async () => {
    const wrong = JSON.stringify(start).replace("right", "wrong");
    const property = fc.property(fc.array(fc.oneof(carrierFrames, fc.constant(wrong))), (frames) => {
      expect(runStream(frames).receivedDigits).toEqual([]);
    });
    await fc.assert(property, FUZZ_OPTIONS);
  });
});

test("a browser socket stays open after arbitrary frames, and processes the next valid frame", async () => {
  const property = fc.property(fc.array(browserFrames, { maxLength: 30, size: "max" }), (frames) => {
    const [socket, { handlers, receivedDigits }] = [createFakeSocket(), createStrictCall()];
    acceptBrowserSocket(socket as any, { callId: "call", audio: true, isAnonymous: true }, () => handlers);
    for (const frame of [...frames, '{"type":"digits","digits":"7"}']) socket.receive(frame);
    expect([socket.readyState, receivedDigits.at(-1)]).toEqual([WebSocket.OPEN, "7"]);
  });
  await fc.assert(property, FUZZ_OPTIONS);
});
