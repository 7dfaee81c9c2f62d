// Finds the values of one column that are sums of its other values. Evidence is in bits, as in totals.ts.
import { releaseArrays } from '../../core/typed-arrays.js';
import type { RawColumn } from './raw-column.js';

/** The cost of the choice of the row at which a run of addends starts. */
const RUN_COST = 4;
/** A grand total above this many levels of subtotals is still detected. */
export const MAX_TOTAL_LEVELS = 3;
/** The number of rows that are tested in each column and direction because they sum all earlier rows. */
const MAX_MATCHES = 3;

/** A shorter array is left to the garbage collector. */
const MIN_RELEASED_LENGTH = 5000;

/** A run is no longer summed once the magnitudes of its values exceed the limit of its sum this many times. */
const MAX_CANCELLATION = 1024;

/** The direction in which totals follow their addends. */
export type Step = 1 | -1;
export type Match = { row: number; evidence: number };

/** The sum of some values, the sum of their magnitudes, and the number that are not 0. */
export type Sum = readonly [sum: number, magnitude: number, count: number];

export const EMPTY_SUM: Sum = [0, 0, 0];

/** The numbers of a column. One that stores only labels is not decoded, since most scans end after a few rows. */
export class ColumnValues {
  readonly length: number;
  /** The first row with the largest magnitude. */
  readonly peakRow: number;
  readonly sum: Sum;
  readonly #codes?: RawColumn['codes'];
  /** By code, or by row if `#codes` is absent. */
  readonly #values: Float64Array;

  constructor(column: RawColumn) {
    const codes = column.numbers.length === 0 ? column.codes : undefined;
    const values = (codes ? column.withDistinctLabels() : column).estimateNumbers();
    let peakIndex = 0;
    let sum = 0;
    let magnitude = 0;
    let count = 0;
    for (let index = 0, peak = 0; index < values.length; index++) {
      const value = values[index];
      if (!value) continue;
      const rowCount = codes ? column.counts[index] : 1;
      sum += rowCount * value;
      magnitude += rowCount * Math.abs(value);
      count += rowCount;
      if (Math.abs(value) <= peak) continue;
      peak = Math.abs(value);
      peakIndex = index;
    }
    this.length = column.size;
    this.peakRow = codes?.indexOf(peakIndex) ?? peakIndex;
    this.sum = [sum, magnitude, count];
    this.#codes = codes;
    this.#values = values;
  }

  /** Returns NaN for a blank or text cell. */
  getValue(row: number): number {
    const index = this.#codes ? this.#codes[row] : row;
    return index >= 0 ? this.#values[index] : Number.NaN;
  }

  release(): void {
    if (this.#values.length > MIN_RELEASED_LENGTH) releaseArrays(this.#values);
  }
}

/** Returns `initial` plus the `values` from the row `start` up to, but excluding, `end`. */
export function addRows(initial: Sum, values: ColumnValues, start: number, end: number, step: Step): Sum {
  let sum = 0;
  let magnitude = 0;
  let count = 0;
  for (let row = start; row !== end; row += step) {
    const value = values.getValue(row) || 0;
    sum += value;
    magnitude += Math.abs(value);
    count += Number(value !== 0);
  }
  return [initial[0] + sum, initial[1] + magnitude, initial[2] + count];
}

const isNear = (total: number, sum: number) => Math.abs(total - sum) < 1e-4 * Math.abs(total);

/** Returns the evidence that `total` equals `sum`, or undefined if it does not. Decimals may be rounded. */
export function matchSum(total: number, [sum, magnitude, count]: Sum): number | undefined {
  if (!isNear(total, sum)) return undefined;
  const [error, scale] = [Math.abs(total - sum), Math.abs(total)];
  const isExact = error <= 1e-12 * scale;
  if (!isExact && (error > 0.005 * count || (Number.isInteger(sum) && Number.isInteger(total)))) return undefined;
  const digits = Number(scale.toExponential(isExact ? 8 : 3).replace(/\.|0*e.*/g, ''));
  // The sum of many values of both signs can be as small as one of them, and passes that size many times.
  const sizeRatio = Math.max(1, Math.min(count - 1, (scale * count) / magnitude));
  return count < 2 ? 0 : Math.max(0, Math.log2((1 + digits) * sizeRatio ** 3 * (scale / magnitude)));
}

/**
 * Sums `values` from the row `start` on, until the sum exceeds `limit`. Returns the first rows before which the sum is
 * `total`, or if that is NaN, the value of the row itself.
 */
function findSumEnds(values: ColumnValues, start: number, step: Step, limit: number, total: number): Match[] {
  const matches: Match[] = [];
  let sum = 0;
  let magnitude = 0;
  let count = 0;
  for (let row = start; row >= 0 && row < values.length && matches.length < MAX_MATCHES; row += step) {
    const value = values.getValue(row);
    if (!value) continue;
    const evidence = isNear(total || value, sum) ? matchSum(total || value, [sum, magnitude, count]) : undefined;
    if (evidence) matches.push({ row, evidence });
    sum += value;
    magnitude += Math.abs(value);
    count++;
    if (Math.abs(sum) > limit || magnitude > MAX_CANCELLATION * limit) break;
  }
  return matches;
}

/**
 * Returns the rows that may be totals of `values`. The first total sums all earlier rows. The largest, and the last row,
 * may sum a run of earlier rows. A grand total sums all other rows, once for each level of subtotals.
 */
export function findCandidates(values: ColumnValues, step: Step): Match[] {
  const { peakRow } = values;
  const [sum, magnitude, count] = values.sum;
  const [firstRow, lastRow] = step > 0 ? [0, values.length - 1] : [values.length - 1, 0];
  const total = values.getValue(lastRow);
  const levelCount = Math.min(Math.round(sum / total - 1), MAX_TOTAL_LEVELS + 1);
  const evidence = matchSum(levelCount * total, [sum - total, magnitude - Math.abs(total), count - 1]);
  // A run can start at any row, so a small value often matches one by chance.
  const runMatches = [lastRow, peakRow].flatMap((row) =>
    findSumEnds(
      values,
      row - step,
      -step as Step,
      2 * Math.abs(values.getValue(row)) || 0,
      values.getValue(row) || Infinity,
    )
      .slice(0, 1)
      .map((match) => ({ row, evidence: match.evidence - RUN_COST })),
  );
  return [
    ...findSumEnds(values, firstRow, step, 2 * Math.abs(values.getValue(peakRow)), Number.NaN),
    ...(evidence ? [{ row: lastRow, evidence }] : []),
    ...runMatches,
  ];
}
