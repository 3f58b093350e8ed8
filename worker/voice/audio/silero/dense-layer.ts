import { LAYER_SHAPES, type Layer } from "./weights.ts";

const MAX_INPUT_COUNT = Math.max(...Object.values(LAYER_SHAPES).map((shape) => shape.inputCount));

const activeValues = new Float64Array(MAX_INPUT_COUNT);
const activeRows = new Int32Array(MAX_INPUT_COUNT);

/**
 * Writes `bias + input × matrix` to `outputOffset`, reading from `inputOffset`. Zero inputs are skipped, which covers
 * both zero padding and the units that ReLU turned off. The layer's output count must be a multiple of 8.
 */
export function applyLayer(
  { matrix, bias }: Layer,
  input: Float32Array,
  inputOffset: number,
  output: Float32Array,
  outputOffset: number,
): void {
  const outputCount = bias.length;
  const matrixLength = matrix.length;
  let activeCount = 0;
  for (let row = 0, index = inputOffset; row < matrixLength; row += outputCount, index++) {
    const value = input[index] as number;
    if (value === 0) continue;
    activeValues[activeCount] = value;
    activeRows[activeCount++] = row;
  }

  // Eight independent sums stay in registers, so each input is loaded once for eight multiplications.
  for (let column = 0; column < outputCount; column += 8) {
    let sum0 = bias[column] as number;
    let sum1 = bias[column + 1] as number;
    let sum2 = bias[column + 2] as number;
    let sum3 = bias[column + 3] as number;
    let sum4 = bias[column + 4] as number;
    let sum5 = bias[column + 5] as number;
    let sum6 = bias[column + 6] as number;
    let sum7 = bias[column + 7] as number;
    for (let active = 0; active < activeCount; active++) {
      const value = activeValues[active] as number;
      // The mask changes no index. It bounds the range, so that V8 omits the overflow checks below.
      const index = ((activeRows[active] as number) + column) & 0xffffff;
      sum0 += value * (matrix[index] as number);
      sum1 += value * (matrix[index + 1] as number);
      sum2 += value * (matrix[index + 2] as number);
      sum3 += value * (matrix[index + 3] as number);
      sum4 += value * (matrix[index + 4] as number);
      sum5 += value * (matrix[index + 5] as number);
      sum6 += value * (matrix[index + 6] as number);
      sum7 += value * (matrix[index + 7] as number);
    }
    const index = outputOffset + column;
    output[index] = sum0;
    output[index + 1] = sum1;
    output[index + 2] = sum2;
    output[index + 3] = sum3;
    output[index + 4] = sum4;
    output[index + 5] = sum5;
    output[index + 6] = sum6;
    output[index + 7] = sum7;
  }
}

export function applyRelu(values: Float32Array): void {
  for (let index = 0; index < values.length; index++) {
    if ((values[index] as number) < 0) values[index] = 0;
  }
}
