import { encodeFromPcm } from "../../audio/codec.ts";
import type { AudioFormat } from "../../audio/format.ts";

const DURATION_SECONDS = 0.2;
const FREQUENCY_HZ = 660;
const AMPLITUDE = 3_000;

/**
 * Generates a low-volume tone that indicates that the call is still connected. Independent of provider and language.
 */
export function generateComfortTone({ encoding, rate }: AudioFormat): Uint8Array {
  const length = DURATION_SECONDS * rate;
  const samples = Int16Array.from(
    { length },
    (_, index) =>
      AMPLITUDE * Math.sin((Math.PI * index) / length) * Math.sin((2 * Math.PI * FREQUENCY_HZ * index) / rate),
  );
  return encodeFromPcm(samples, encoding);
}
