import { StreamingRecognizer } from "./streaming-recognizer.ts";

/**
 * Returns the complete words in 8 kHz `samples`. Audio other than registered clips and the `tones` voice yields no
 * words.
 */
export function transcribeAudio(samples: Int16Array): string {
  const recognizer = new StreamingRecognizer();
  return [...recognizer.push(samples), ...recognizer.flush()].map(({ word }) => word).join(" ");
}

/**
 * Transcribes at both sample phases, because resampling can add a half-sample delay that prevents waveform alignment.
 */
export function transcribeResampledAudio(samples: Int16Array): string {
  const shifted = samples.map((sample, index) => (sample + (samples[index + 1] ?? 0)) / 2);
  const [text, shiftedText] = [transcribeAudio(samples), transcribeAudio(shifted)];
  return shiftedText.length > text.length ? shiftedText : text;
}
