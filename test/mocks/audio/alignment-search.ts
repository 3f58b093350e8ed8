import { type Alignment, compareSpan, type InputWindow } from "./alignment.ts";
import { getRegisteredClips } from "./clip-registry.ts";
import { SAMPLES_PER_MS } from "./dsp.ts";
import { computeHammingDistance, LANDMARK_RADIUS, type Landmark } from "./fingerprint.ts";

const MAX_HAMMING_DISTANCE = 13;
const MAX_CANDIDATE_COUNT = 6;
const MIN_CORRELATION = 0.8;
/** Number of trailing input samples against which a candidate alignment is verified. */
export const VERIFICATION_LENGTH = 120 * SAMPLES_PER_MS;

/** Returns the alignments of registered clips that match the input around `landmark`, an index into `input.signal`. */
export function findAlignments(input: InputWindow, landmark: Landmark): (Alignment & { gain: number })[] {
  const position = input.start + landmark.index;
  const candidates: (Alignment & { distance: number })[] = [];
  for (const clip of getRegisteredClips()) {
    for (const other of clip.landmarks) {
      const distance = computeHammingDistance(landmark, other);
      if (distance <= MAX_HAMMING_DISTANCE) candidates.push({ clip, offset: position - other.index, distance });
    }
  }
  const end = position + LANDMARK_RADIUS;
  return candidates
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MAX_CANDIDATE_COUNT)
    .flatMap(({ clip, offset }) => {
      // Noise and resampling move a peak by up to one sample.
      const [best] = [offset, offset - 1, offset + 1]
        .map((offset) => ({ clip, offset, ...compareSpan(input, { clip, offset }, end - VERIFICATION_LENGTH, end) }))
        .sort((a, b) => b.correlation - a.correlation);
      return best!.correlation >= MIN_CORRELATION ? [best!] : [];
    });
}
