// Runs in `AudioWorkletGlobalScope`, which TypeScript's DOM library does not declare.
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: new () => AudioWorkletProcessor): void;

/** Samples per frame: 20 ms at 24 kHz. */
const FRAME_SAMPLES = 480;

class CaptureProcessor extends AudioWorkletProcessor {
  frame = new Int16Array(FRAME_SAMPLES);
  sampleCount = 0;

  process(inputs: Float32Array[][]): boolean {
    for (const sample of inputs[0]?.[0] ?? []) {
      this.frame[this.sampleCount++] = Math.max(-1, Math.min(1, sample)) * 0x7fff;
      if (this.sampleCount < FRAME_SAMPLES) continue;
      this.port.postMessage(this.frame.buffer);
      this.sampleCount = 0;
    }
    return true;
  }
}

registerProcessor("capture", CaptureProcessor);

export {};
