/**
 * Returns the sampling rate of each stratum of `sizes`, for a sample of at most `maxRowCount` rows. A small stratum
 * keeps all its rows, and the others keep equal numbers.
 */
export function chooseSamplingRates(sizes: readonly number[], maxRowCount: number): number[] {
  let remainingCount = maxRowCount;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const capacity = remainingCount / (sizes.length - index);
    if (size > capacity) return sizes.map((other) => Math.min(1, capacity / other));
    remainingCount -= size;
  }
  return sizes.map(() => 1);
}
