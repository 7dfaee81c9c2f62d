/** Returns the first integer in [`low`, `high`) for which the monotone `predicate` is true, or `high` if there is none. */
export function findFirstIndex(low: number, high: number, predicate: (index: number) => boolean): number {
  while (low < high) {
    const middle = low + Math.floor((high - low) / 2);
    if (predicate(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Returns the number of entries of the ascending `sorted` that are less than `value`. It has no callback, for hot loops. */
export function countBelow(sorted: ArrayLike<number>, value: number): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Returns the number of entries of the ascending `sorted` that are less than or equal to `value`. */
export function countAtMost(sorted: ArrayLike<number>, value: number): number {
  return findFirstIndex(0, sorted.length, (index) => sorted[index] > value);
}
