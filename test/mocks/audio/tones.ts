import { ANALYSIS_RATE, computeLevel, computePower, FRAME_LENGTH, joinSamples } from "./dsp.ts";

/*
 * A synthetic voice that encodes its text. Each byte is a chord: one of 16 low tones, one of 16 high tones and, on
 * alternate bytes, a clock tone that distinguishes "ll" from "l". All are in the telephone band, so every codec
 * preserves them.
 */
const CLOCK_HERTZ = 200;
const LOW_HERTZ = 300;
const HIGH_HERTZ = 1900;
const STEP_HERTZ = 100;
const AMPLITUDE = 4000;
/**
 * The space byte. Encoded with low amplitude and double duration, because a VAD classifies a constant level as
 * background noise.
 */
const SPACE = 0x20;
const SPACE_AMPLITUDE = 600;
const HOP_LENGTH = FRAME_LENGTH / 2;

export const LINE_START = 0x02;
export const LINE_END = 0x03;
/**
 * Milliseconds per character. `natural` is about 170 words per minute, and `fast` is the minimum that can be decoded.
 */
export const MS_PER_CHARACTER = { fast: 20, natural: 50 };

/** Encodes `text` as tones. `msPerCharacter` must be a multiple of 10, so that every tone completes whole cycles. */
export function synthesizeTones(text: string, msPerCharacter: number, rate: number = ANALYSIS_RATE): Int16Array {
  const bytes = [LINE_START, ...Buffer.from(text), LINE_END];
  return joinSamples(
    bytes.flatMap((byte, index) => {
      const tones = [LOW_HERTZ + (byte & 15) * STEP_HERTZ, HIGH_HERTZ + (byte >> 4) * STEP_HERTZ];
      if (index % 2) tones.push(CLOCK_HERTZ);
      const amplitude = byte === SPACE ? SPACE_AMPLITUDE : AMPLITUDE;
      const period = new Int16Array(rate / STEP_HERTZ);
      for (const hertz of tones) {
        for (let position = 0; position < period.length; position++)
          period[position]! += amplitude * Math.sin((2 * Math.PI * hertz * position) / rate);
      }
      return Array<Int16Array>((byte === SPACE ? 2 : 1) * (msPerCharacter / 10)).fill(period);
    }),
  );
}

/** Decodes bytes from a tone stream that can start, stop or be chunked at any sample. */
export class ToneReader {
  #remainder: Int16Array = new Int16Array();
  #chord?: number;
  /** Number of samples decoded as chords. */
  chordSamples = 0;

  /** Returns the decoded bytes. Each `offset` is the byte's start position relative to `samples`. */
  read(samples: Int16Array): { byte: number; offset: number }[] {
    const stream = joinSamples([this.#remainder, samples]);
    const decodedBytes = [];
    let position = 0;
    for (; position + FRAME_LENGTH <= stream.length; position += HOP_LENGTH) {
      const chord = detectChord(stream.subarray(position, position + FRAME_LENGTH));
      if (chord === undefined) continue;
      this.chordSamples += HOP_LENGTH;
      if (chord !== this.#chord) decodedBytes.push({ byte: chord & 0xff, offset: position - this.#remainder.length });
      this.#chord = chord;
    }
    this.#remainder = stream.slice(position);
    return decodedBytes;
  }
}

export function decodeToneBytes(bytes: number[]): string {
  return Buffer.from(bytes.map((byte) => (byte === LINE_START || byte === LINE_END ? SPACE : byte)))
    .toString()
    .trim();
}

/**
 * Returns the byte, plus 256 if the clock tone is present. Returns `undefined` if `window` spans two chords or contains
 * other audio.
 */
function detectChord(window: Int16Array): number | undefined {
  const totalPower = computeLevel(window) ** 2;
  if (totalPower < 50 ** 2) return undefined;
  const low = findStrongestTone(window, LOW_HERTZ);
  const high = findStrongestTone(window, HIGH_HERTZ);
  const clock = computePower(window, CLOCK_HERTZ);
  const isPure =
    low.power + high.power + clock > 0.88 * totalPower && Math.min(low.power, high.power) > 0.2 * totalPower;
  return isPure ? low.step + (high.step << 4) + (clock > low.power / 4 ? 256 : 0) : undefined;
}

function findStrongestTone(window: Int16Array, fromHertz: number): { step: number; power: number } {
  let best = { step: 0, power: 0 };
  for (let step = 0; step < 16; step++) {
    const power = computePower(window, fromHertz + step * STEP_HERTZ);
    if (power > best.power) best = { step, power };
  }
  return best;
}
