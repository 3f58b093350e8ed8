import { afterEach, expect, test, vi } from "vitest";
import { createPlayer, SAMPLE_RATE } from "../../../web/call-client/player.ts";

afterEach(() => vi.unstubAllGlobals());

function setUpPlayer() {
  const sources: any[] = [];
  vi.stubGlobal(
    "AudioBufferSourceNode",
    class {
      connect = vi.fn();
      start = vi.fn();
      stop = vi.fn();
      constructor() {
        sources.push(this);
      }
    },
  );
  const context: any = {
    currentTime: 1,
    createBuffer: (_: number, length: number) => ({ getChannelData: () => new Float32Array(length) }),
  };
  const getStartSamples = () => sources.map(({ start }) => Math.round(start.mock.calls[0][0] * SAMPLE_RATE));
  return { sources, context, getStartSamples, player: createPlayer(context, () => {}) };
}

test("schedules chunks contiguously, and a late chunk JITTER_BUFFER_SECONDS after currentTime", () => {
  const { player, context, getStartSamples } = setUpPlayer();
  for (const sampleCount of [480, 333, 480]) player.play(new ArrayBuffer(sampleCount * 2));
  context.currentTime = 2;
  player.play(new ArrayBuffer(960));
  expect(getStartSamples()).toEqual([24_960, 25_440, 25_773, 48_960]);
});

test("afterPlayed waits only for previously queued audio", () => {
  const { player, sources } = setUpPlayer();
  const onPlayed = vi.fn();
  player.play(new ArrayBuffer(960));
  player.afterPlayed(onPlayed);
  player.play(new ArrayBuffer(960));
  expect(onPlayed).not.toHaveBeenCalled();
  sources[0].onended();
  expect(onPlayed).toHaveBeenCalledOnce();
});

test("clear stops all queued sources and discards pending afterPlayed callbacks", () => {
  const { player, sources } = setUpPlayer();
  const [discardedCallback, laterCallback] = [vi.fn(), vi.fn()];
  player.play(new ArrayBuffer(960));
  player.play(new ArrayBuffer(960));
  player.afterPlayed(discardedCallback);
  player.clear();
  for (const source of sources) source.onended?.();
  player.afterPlayed(laterCallback);
  expect(sources.map(({ stop }) => stop.mock.calls.length)).toEqual([1, 1]);
  expect(discardedCallback).not.toHaveBeenCalled();
  expect(laterCallback).toHaveBeenCalledOnce();
});
