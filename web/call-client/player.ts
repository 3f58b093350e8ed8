export const SAMPLE_RATE = 24_000;

/** Playback delay of a reply's first chunk, so that a late second chunk causes no underrun. */
const JITTER_BUFFER_SECONDS = 0.04;

export interface Player {
  play(pcm: ArrayBuffer): void;
  /** Runs `callback` after all currently queued audio has played. `clear` discards pending callbacks. */
  afterPlayed(callback: () => void): void;
  clear(): void;
}

export function createPlayer(context: AudioContext, onPlaying: (isPlaying: boolean) => void): Player {
  const callbacksBySource = new Map<AudioBufferSourceNode, (() => void)[]>();
  let lastSource: AudioBufferSourceNode | undefined;
  // An integer sample index, so that consecutive chunks are contiguous.
  let nextSample = 0;

  return {
    play(pcm) {
      const samples = new Int16Array(pcm, 0, pcm.byteLength >> 1);
      if (samples.length === 0) return;
      const buffer = context.createBuffer(1, samples.length, SAMPLE_RATE);
      buffer.getChannelData(0).set(Float32Array.from(samples, (sample) => sample / 0x8000));
      if (nextSample <= context.currentTime * SAMPLE_RATE) {
        nextSample = Math.ceil((context.currentTime + JITTER_BUFFER_SECONDS) * SAMPLE_RATE);
      }
      const source = new AudioBufferSourceNode(context, { buffer });
      source.onended = () => {
        const callbacks = callbacksBySource.get(source) ?? [];
        callbacksBySource.delete(source);
        if (callbacksBySource.size === 0) onPlaying(false);
        for (const callback of callbacks) callback();
      };
      source.connect(context.destination);
      source.start(nextSample / SAMPLE_RATE);
      nextSample += samples.length;
      lastSource = source;
      callbacksBySource.set(source, []);
      if (callbacksBySource.size === 1) onPlaying(true);
    },
    afterPlayed(callback) {
      const pendingCallbacks = lastSource && callbacksBySource.get(lastSource);
      if (pendingCallbacks) pendingCallbacks.push(callback);
      else callback();
    },
    clear() {
      for (const source of callbacksBySource.keys()) {
        source.onended = null;
        source.stop();
      }
      callbacksBySource.clear();
      nextSample = 0;
      onPlaying(false);
    },
  };
}
