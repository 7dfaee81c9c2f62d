import type { BinnedTable } from './binned-table.js';

/** One test of a feature. A two-sided interval is a `min` and a `max` selector. */
export interface Selector {
  /** An index into `BinnedTable.features`. */
  feature: number;
  kind: 'min' | 'max' | 'set' | 'missing';
  /** The inclusive bound of `min` or `max`, the members of `set`, or the bin of missing values. */
  bins: readonly number[];
  /** The natural logarithm of the number of selectors among which this one was chosen. */
  logChoiceCount: number;
}

const BIN_RANGE = 256;

/** Returns those of `rows` that pass `selector`, in the same order. */
export function filterRows(table: BinnedTable, rows: Int32Array, selector: Selector): Int32Array {
  const { feature, kind } = selector;
  const accepts = new Uint8Array(BIN_RANGE);
  if (kind === 'min') accepts.fill(1, selector.bins[0], table.features[feature].binCount);
  else if (kind === 'max') accepts.fill(1, 0, selector.bins[0] + 1);
  else for (const bin of selector.bins) accepts[bin] = 1;
  const { bins } = table;
  const stride = table.features.length;
  const passing = new Int32Array(rows.length);
  let count = 0;
  for (let index = 0; index < rows.length; index++) {
    passing[count] = rows[index];
    count += accepts[bins[rows[index] * stride + feature]];
  }
  return passing.subarray(0, count);
}

/** Returns those of `rows` that pass all of `selectors`, in the same order. */
export function findCoveredRows(table: BinnedTable, rows: Int32Array, selectors: readonly Selector[]): Int32Array {
  return selectors.reduce((covered, selector) => filterRows(table, covered, selector), rows);
}

/** The number of conditions that `selectors` are written as: one for each feature. */
export function countConditions(selectors: readonly Selector[]): number {
  return new Set(selectors.map(({ feature }) => feature)).size;
}
