import { afterEach, expect, test, vi } from "vitest";
import { Recorder } from "../../../worker/voice/recording/recorder.ts";
import { SILENCE } from "../../../worker/voice/recording/segments.ts";

afterEach(() => vi.useRealTimers());

const ONE_SECOND_AUDIO = new Uint8Array(8_000).fill(7);

function createRecorder() {
  vi.useFakeTimers({ toFake: ["Date"], now: 0 });
  const storedSegments: Uint8Array[] = [];
  const bucket = { put: async (_key: string, segment: Uint8Array) => storedSegments.push(segment) } as any;
  const format = { encoding: "mulaw", rate: 8000 } as const;
  return {
    stored: storedSegments,
    recorder: new Recorder({ bucket, callId: "call", startedAt: 0, format, isSensitive: () => false }),
  };
}

test("flushes segments during a call that has no user audio", async () => {
  const { stored: storedSegments, recorder } = createRecorder();
  const transport = recorder.wrapTransport({ play() {}, mark() {}, clear() {}, close() {} }, () => false);
  transport.play(ONE_SECOND_AUDIO);
  vi.setSystemTime(60_000);
  transport.play(ONE_SECOND_AUDIO);
  await expect.poll(() => storedSegments.length).toBe(1);
});

test("erases the audio of a retroactively redacted turn and retains later turns", async () => {
  const { stored: storedSegments, recorder } = createRecorder();
  const turns = [0, 1].map((sequence) => {
    recorder.recordUserAudio(ONE_SECOND_AUDIO);
    vi.setSystemTime(Date.now() + 1_000);
    const event = { type: "caller", sequence, turn: sequence, atMs: Date.now(), text: "words" } as const;
    recorder.handleEvent(event);
    return event;
  });
  recorder.handleEvent({ ...turns[0]!, masked: true });
  await recorder.finish();
  const [segment] = storedSegments;
  expect([segment!.findIndex((byte) => byte !== SILENCE), segment!.findLastIndex((byte) => byte !== SILENCE)]).toEqual([
    8_000, 15_999,
  ]);
});

test.each([
  [280, 8_000],
  [320, 10_560],
])("stores user audio that arrives %i ms late from sample %i", async (delayMs, expectedIndex) => {
  const { stored: storedSegments, recorder } = createRecorder();
  recorder.recordUserAudio(ONE_SECOND_AUDIO);
  vi.setSystemTime(1_000 + delayMs);
  recorder.recordUserAudio(new Uint8Array(8_000).fill(9));
  await recorder.finish();
  expect([storedSegments[0]!.indexOf(9), storedSegments[0]!.lastIndexOf(9)]).toEqual([
    expectedIndex,
    expectedIndex + 7_999,
  ]);
});
