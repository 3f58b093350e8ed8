/** Interpolates linearly between the two nearest values. Returns NaN if `values` is empty. */
export function computePercentile(values: number[], percent: number): number {
  const sorted = values.toSorted((left, right) => left - right);
  const index = ((sorted.length - 1) * percent) / 100;
  const lower = sorted[Math.floor(index)] ?? Number.NaN;
  return lower + ((sorted[Math.ceil(index)] ?? lower) - lower) * (index % 1);
}
