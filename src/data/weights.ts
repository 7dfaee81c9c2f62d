// A row with weight `w` stands for `w` identical rows. Without weights, every row counts once.

import { countAtMost, countBelow } from '../core/binary-search.js';
import { sortPresentValues } from '../core/sort-numbers.js';
import { computeMean, gatherValues } from '../core/typed-arrays.js';
import type { Dataset } from './dataset.js';

export type Weights = Int32Array | undefined;

/** Returns the number of rows that `data` stands for: the `n` of its rules. */
export function getTotalWeight({ size, weights }: { size: number; weights?: Weights }): number {
  if (!weights) return size;
  let total = 0;
  for (let row = 0; row < size; row++) total += weights[row];
  return total;
}

/** Returns the number of table cells or item occurrences that `data` stands for. */
export function countCells(data: Dataset): number {
  if (data.kind === 'table') return getTotalWeight(data) * data.columns.length;
  const { weights, offsets, items } = data;
  return weights?.reduce((sum, weight, row) => sum + weight * (offsets[row + 1] - offsets[row]), 0) ?? items.length;
}

/** Returns the total weight of `rows`. */
export function sumWeights(weights: Weights, rows: Int32Array): number {
  return weights ? rows.reduce((sum, row) => sum + weights[row], 0) : rows.length;
}

/** Returns the total weight of the rows whose entry in `codes` is `code`. */
export function countCode(codes: ArrayLike<number>, code: number, weights: Weights): number {
  let count = 0;
  for (let row = 0; row < codes.length; row++) if (codes[row] === code) count += weights ? weights[row] : 1;
  return count;
}

/** Returns each row index as many times as its weight. The caller must have bounded the total. */
export function listOccurrences(data: Dataset): Int32Array {
  const rows = new Int32Array(getTotalWeight(data));
  for (let row = 0, index = 0; row < data.size; row++) {
    for (const end = index + (data.weights?.[row] ?? 1); index < end; index++) rows[index] = row;
  }
  return rows;
}

export const gatherWeights = (weights: Weights, rows: ArrayLike<number>): Weights =>
  weights && gatherValues(weights, rows);

/** Returns the number of binary digits of the largest weight, or 0 without weights. */
export const countWeightDigits = (weights: Weights): number =>
  32 - Math.clz32(weights?.reduce((digits, weight) => digits | weight, 0) ?? 0);

/** The ascending sequence in which each value occurs as many times as its weight. It is never materialised. */
export class RankedValues {
  /** The length of the sequence. */
  readonly size: number;
  /** Each row's value once, in ascending order. */
  readonly sorted: Float64Array;
  /** By index into `sorted`: the total weight before it. Only the first of equal values has a weight. */
  readonly #starts?: Float64Array;

  /** Missing values are omitted. */
  constructor(values: Float64Array, weights: Weights) {
    const sorted = sortPresentValues(values);
    this.sorted = sorted;
    this.size = sorted.length;
    if (!weights) return;
    const starts = new Float64Array(sorted.length + 1);
    for (let row = 0; row < values.length; row++) {
      if (!Number.isNaN(values[row])) starts[countBelow(sorted, values[row]) + 1] += weights[row];
    }
    for (let index = 0; index < sorted.length; index++) starts[index + 1] += starts[index];
    this.#starts = starts;
    this.size = starts[sorted.length];
  }

  getValue(rank: number): number {
    return this.sorted[this.#starts ? countAtMost(this.#starts, rank) - 1 : rank];
  }

  countBelow(value: number): number {
    const index = countBelow(this.sorted, value);
    return this.#starts?.[index] ?? index;
  }

  countAtMost(value: number): number {
    const index = countAtMost(this.sorted, value);
    return this.#starts?.[index] ?? index;
  }

  /** Returns the rank after the last occurrence of the value at `rank`. */
  findTieEnd(rank: number): number {
    const value = this.getValue(rank);
    return !this.#starts && this.sorted[rank + 1] !== value ? rank + 1 : this.countAtMost(value);
  }
}

/** Returns the mean of `values`, none of which is missing. The order of the rows has no effect on rounding. */
export function computeWeightedMean(values: Float64Array, weights: Weights): number {
  if (!weights) return computeMean(values);
  // The same terms in the same order as for the repeated values, so the rounding is the same too.
  const weightByValue = new Map<number, number>();
  for (const [row, value] of values.entries()) weightByValue.set(value, (weightByValue.get(value) ?? 0) + weights[row]);
  const distinctValues = Float64Array.from(weightByValue.keys()).sort();
  const sum = distinctValues.reduce((total, value) => total + value * (weightByValue.get(value) ?? 0), 0);
  return sum / getTotalWeight({ size: values.length, weights });
}
