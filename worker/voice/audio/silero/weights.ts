/** The layers of Silero VAD's 8 kHz network, in the order in which they are packed. */
export const LAYER_SHAPES = {
  /** Convolutions of kernel size 3: the inputs are the channels of each tap in turn. */
  encoder0: { inputCount: 3 * 65, outputCount: 128 },
  encoder1: { inputCount: 3 * 128, outputCount: 64 },
  /** Omits kernel tap 0, which reads only zero padding. */
  encoder2: { inputCount: 2 * 64, outputCount: 64 },
  /** Omits kernel taps 0 and 2, which read only zero padding. */
  encoder3: { inputCount: 64, outputCount: 128 },
  /** Maps the encoder output and the hidden state to the input, forget, cell and output gates. */
  lstm: { inputCount: 2 * 128, outputCount: 4 * 128 },
  decoder: { inputCount: 128, outputCount: 1 },
} as const;

export type LayerName = keyof typeof LAYER_SHAPES;

export interface Layer {
  /** Weights indexed as `matrix[input * bias.length + output]`, so that a zero input skips one contiguous row. */
  matrix: Float32Array;
  bias: Float32Array;
}

export type SileroWeights = Record<LayerName, Layer>;

const WEIGHT_COUNT = Object.values(LAYER_SHAPES).reduce(
  (total, { inputCount, outputCount }) => total + (inputCount + 1) * outputCount,
  0,
);

/** Creates views of `buffer`, which contains the matrix and the bias of each layer in `LAYER_SHAPES` as float32. */
export function unpackWeights(buffer: ArrayBufferLike): SileroWeights {
  const values = new Float32Array(buffer);
  if (values.length !== WEIGHT_COUNT) {
    throw new Error(`Silero weights contain ${values.length} values; expected ${WEIGHT_COUNT}`);
  }
  let offset = 0;
  const readValues = (count: number): Float32Array => {
    offset += count;
    return values.subarray(offset - count, offset);
  };
  const layers = Object.entries(LAYER_SHAPES).map(([name, { inputCount, outputCount }]) => [
    name,
    { matrix: readValues(inputCount * outputCount), bias: readValues(outputCount) },
  ]);
  return Object.fromEntries(layers) as SileroWeights;
}

export function createWeightBuffer(): ArrayBuffer {
  return new ArrayBuffer(WEIGHT_COUNT * Float32Array.BYTES_PER_ELEMENT);
}
