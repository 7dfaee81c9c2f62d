/** A growing Int32Array. Hot loops call `reserve`, then write to `values` and set `length` themselves. */
export class IntList {
  values: Int32Array;
  length = 0;

  constructor(capacity = 256) {
    this.values = new Int32Array(capacity);
  }

  push(value: number): void {
    if (this.length === this.values.length) this.reserve(1);
    this.values[this.length++] = value;
  }

  /** Ensures capacity for `extraCount` more values, and returns `values`. */
  reserve(extraCount: number): Int32Array {
    if (this.length + extraCount > this.values.length) {
      const grown = new Int32Array(Math.max(this.length + extraCount, 2 * this.values.length));
      grown.set(this.view());
      this.values = grown;
    }
    return this.values;
  }

  /** Returns the first `length` values, without a copy. */
  view(): Int32Array {
    return this.values.subarray(0, this.length);
  }
}

/**
 * Frees the memory of `arrays` now, which the garbage collector may defer for seconds. They become empty, so the caller
 * must own them.
 */
export function releaseArrays(...arrays: (ArrayBufferView | undefined)[]): void {
  for (const array of arrays) (array?.buffer as ArrayBuffer | undefined)?.transfer(0);
}

/** Throws RangeError unless `index` is an integer in [0, `size`). A typed array would return undefined instead. */
export function checkIndex(index: number, size: number, noun: string): void {
  if (typeof index !== 'number' || index >>> 0 !== index || index >= size)
    throw new RangeError(`${noun} index must be an integer in [0, ${size}); got ${String(index)}.`);
}

/** Returns the integers in [0, `size`), in ascending order. */
export function listIndexes(size: number): Int32Array {
  const indexes = new Int32Array(size);
  for (let index = 0; index < size; index++) indexes[index] = index;
  return indexes;
}

/** Returns the sum of the `values` with indexes in [`start`, `end`). */
export function sumValues(values: ArrayLike<number>, start = 0, end = values.length): number {
  let sum = 0;
  for (let index = start; index < end; index++) sum += values[index];
  return sum;
}

/** Sorts `values` from `start` up to `end` in place. For a short range it is several times faster than `sort`. */
export function insertionSort(values: Int32Array, start: number, end: number): void {
  for (let next = start + 1; next < end; next++) {
    const value = values[next];
    let index = next;
    for (; index > start && values[index - 1] > value; index--) values[index] = values[index - 1];
    values[index] = value;
  }
}

/** Returns the elements of `values` at `indexes`, in that order. */
export function gatherValues<Values extends Int32Array | Float64Array>(
  values: Values,
  indexes: ArrayLike<number>,
): Values {
  const gathered = values instanceof Int32Array ? new Int32Array(indexes.length) : new Float64Array(indexes.length);
  for (let index = 0; index < indexes.length; index++) gathered[index] = values[indexes[index]];
  return gathered as Values;
}

/** Returns the mean of `values`. They are summed in sorted order, so their own order has no effect on rounding. */
export function computeMean(values: Float64Array): number {
  const sorted = values.toSorted();
  let sum = 0;
  for (let start = 0, end = 1; start < sorted.length; start = end++) {
    while (sorted[end] === sorted[start]) end++;
    sum += sorted[start] * (end - start);
  }
  return sum / values.length;
}

/** Returns the bytes of a typed array, without a copy. */
export const viewBytes = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);
