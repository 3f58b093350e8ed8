export const WINDOW_SIZE = 128;
export const BIN_COUNT = WINDOW_SIZE / 2 + 1;

/**
 * Complex FFT length. The real window is packed into half its length: even samples as real parts, odd samples as
 * imaginary parts.
 */
const FFT_SIZE = WINDOW_SIZE / 2;
const COSINES = Float64Array.from({ length: WINDOW_SIZE }, (_, index) => Math.cos((Math.PI * index) / FFT_SIZE));
const SINES = Float64Array.from({ length: WINDOW_SIZE }, (_, index) => Math.sin((Math.PI * index) / FFT_SIZE));
const HANN_WINDOW = COSINES.map((cosine) => 0.5 - 0.5 * cosine);
const BIT_REVERSED = Uint8Array.from({ length: FFT_SIZE }, (_, index) => {
  let reversed = 0;
  for (let bit = 1; bit < FFT_SIZE; bit <<= 1) reversed = (reversed << 1) | (index & bit ? 1 : 0);
  return reversed;
});

const real = new Float64Array(FFT_SIZE);
const imaginary = new Float64Array(FFT_SIZE);

/**
 * Writes the `BIN_COUNT` magnitudes of the Hann-windowed `WINDOW_SIZE` samples at `inputOffset` to `outputOffset`.
 * Equals Silero's STFT convolution, whose kernel is the windowed DFT matrix.
 */
export function computeMagnitudes(
  input: Float32Array,
  inputOffset: number,
  output: Float32Array,
  outputOffset: number,
): void {
  for (let index = 0; index < FFT_SIZE; index++) {
    const source = 2 * (BIT_REVERSED[index] as number);
    real[index] = (input[inputOffset + source] as number) * (HANN_WINDOW[source] as number);
    imaginary[index] = (input[inputOffset + source + 1] as number) * (HANN_WINDOW[source + 1] as number);
  }
  runButterflies();
  for (let bin = 0; bin < BIN_COUNT; bin++) {
    const index = bin & (FFT_SIZE - 1);
    const mirror = (FFT_SIZE - bin) & (FFT_SIZE - 1);
    const evenReal = (real[index] as number) + (real[mirror] as number);
    const evenImaginary = (imaginary[index] as number) - (imaginary[mirror] as number);
    const oddReal = (imaginary[index] as number) + (imaginary[mirror] as number);
    const oddImaginary = (real[mirror] as number) - (real[index] as number);
    const cosine = COSINES[bin] as number;
    const sine = SINES[bin] as number;
    const binReal = evenReal + cosine * oddReal + sine * oddImaginary;
    const binImaginary = evenImaginary + cosine * oddImaginary - sine * oddReal;
    output[outputOffset + bin] = 0.5 * Math.sqrt(binReal * binReal + binImaginary * binImaginary);
  }
}

/** In-place radix-2 FFT of `real` and `imaginary`, which are in bit-reversed order. */
function runButterflies(): void {
  for (let span = 1, step = FFT_SIZE; span < FFT_SIZE; span <<= 1, step >>= 1) {
    for (let offset = 0; offset < span; offset++) {
      const cosine = COSINES[offset * step] as number;
      const sine = SINES[offset * step] as number;
      for (let low = offset; low < FFT_SIZE; low += 2 * span) {
        const high = low + span;
        const productReal = cosine * (real[high] as number) + sine * (imaginary[high] as number);
        const productImaginary = cosine * (imaginary[high] as number) - sine * (real[high] as number);
        real[high] = (real[low] as number) - productReal;
        imaginary[high] = (imaginary[low] as number) - productImaginary;
        real[low] = (real[low] as number) + productReal;
        imaginary[low] = (imaginary[low] as number) + productImaginary;
      }
    }
  }
}
