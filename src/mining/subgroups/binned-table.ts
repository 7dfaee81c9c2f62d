import { countBelow } from '../../core/binary-search.js';
import { findRoundestNumber } from '../../core/round-number.js';
import { type RunOptions, reportProgress } from '../../core/run.js';
import { sortPresentValues } from '../../core/sort-numbers.js';
import { compareText } from '../../core/text.js';
import type { CategoricalColumn, Column } from '../../data/dataset.js';
import { parseDateColumn } from '../../data/dates.js';

/** A column whose values are reduced to bins 0 to `binCount - 1`. Bin `binCount` holds its missing values. */
export type Feature = { name: string; binCount: number; hierarchy?: string } & (
  | { kind: 'numeric' | 'date'; values: Float64Array }
  /** Bin `binCount + 1` holds the categories that are excluded, or too rare to have a bin. No selector accepts it. */
  | { kind: 'categorical'; categories: readonly string[] }
);

/** The rows that a subgroup search reads. Nothing in it depends on the order of the source's columns or categories. */
export interface BinnedTable {
  rowCount: number;
  /** Sorted by name. */
  features: readonly Feature[];
  /** The bin of row `r` on feature `f` is `bins[r * features.length + f]`. */
  bins: Uint8Array;
}

/** Whether a selector may name `category` of `column`. */
export type CategoryFilter = (column: string, category: string) => boolean;

export interface BinningOptions {
  isSelectable?: CategoryFilter;
  /** Lowers the number of bins of a numeric or date column. */
  maxBinCount?: number;
}

/** With the two reserved bins, a bin fits in a byte. */
const MAX_BIN_COUNT = 254;
const MIN_BIN_COUNT = 128;
const ROWS_PER_BIN = 16;
/** Every search scans every bin, so the numeric columns of a wide table share this many, down to a minimum for each. */
const TOTAL_BIN_COUNT = 130_000;
const MIN_SHARED_BIN_COUNT = 8;

/** Returns the lower edges of all bins but the first: the roundest number near each quantile. */
function findBinEdges(sorted: Float64Array, maxBinCount: number): Float64Array {
  const distinct = sorted.filter((value, index) => index === 0 || value !== sorted[index - 1]);
  if (distinct.length <= maxBinCount) return distinct.subarray(1);
  const edges: number[] = [];
  // A very common value, such as 0, would take most of the quantiles, so it counts as one bin at most.
  const maxRepeatCount = Math.ceil(sorted.length / maxBinCount);
  const spread = sorted.filter((value, index) => index < maxRepeatCount || value !== sorted[index - maxRepeatCount]);
  const getQuantile = (bin: number) => spread[Math.floor((bin * (spread.length - 1)) / (maxBinCount - 1))];
  for (let bin = 1; bin < maxBinCount; bin++) {
    const [low, high] = [getQuantile(bin - 1), getQuantile(bin)];
    if (low < high) edges.push(findRoundestNumber(low, high, true).value);
  }
  return Float64Array.from(edges);
}

function binNumbers(values: Float64Array, bins: Uint8Array, stride: number, binLimit: number): number {
  const sorted = sortPresentValues(values);
  const maxBinCount = Math.min(
    MAX_BIN_COUNT,
    Math.max(2, binLimit),
    Math.max(MIN_BIN_COUNT, Math.floor(sorted.length / ROWS_PER_BIN)),
  );
  const edges = findBinEdges(sorted, maxBinCount);
  for (let row = 0; row < values.length; row++) {
    const bin = countBelow(edges, values[row]);
    bins[row * stride] = Number.isNaN(values[row]) ? edges.length + 1 : bin + Number(edges[bin] === values[row]);
  }
  return edges.length + 1;
}

function binCategories(
  column: CategoricalColumn,
  rows: Int32Array,
  bins: Uint8Array,
  stride: number,
  isSelectable: CategoryFilter,
): string[] {
  const { categories, codes } = column;
  const counts = new Int32Array(categories.length);
  for (const row of rows) if (codes[row] >= 0) counts[codes[row]]++;
  const binnedCodes = [...counts.keys()]
    .filter((code) => counts[code] > 0 && isSelectable(column.name, categories[code]))
    .sort((a, b) => counts[b] - counts[a] || compareText(categories[a], categories[b]))
    .slice(0, MAX_BIN_COUNT);
  const binByCode = new Uint8Array(categories.length).fill(binnedCodes.length + 1);
  for (const [bin, code] of binnedCodes.entries()) binByCode[code] = bin;
  for (let index = 0; index < rows.length; index++) {
    const code = codes[rows[index]];
    bins[index * stride] = code < 0 ? binnedCodes.length : binByCode[code];
  }
  return binnedCodes.map((code) => categories[code]);
}

function binColumn(
  column: Column,
  rows: Int32Array,
  bins: Uint8Array,
  stride: number,
  { isSelectable = () => true, maxBinCount = MAX_BIN_COUNT }: BinningOptions,
): Feature {
  const { name } = column;
  const values = new Float64Array(rows.length);
  if (column.kind === 'numeric') {
    for (let index = 0; index < rows.length; index++) values[index] = column.values[rows[index]] + 0;
    return { name, kind: 'numeric', values, binCount: binNumbers(values, bins, stride, maxBinCount) };
  }
  const times = parseDateColumn(column);
  if (times) {
    for (let index = 0; index < rows.length; index++) values[index] = times[column.codes[rows[index]]] ?? Number.NaN;
    return { name, kind: 'date', values, binCount: binNumbers(values, bins, stride, maxBinCount) };
  }
  const categories = binCategories(column, rows, bins, stride, isSelectable);
  return { name, kind: 'categorical', hierarchy: column.hierarchy, categories, binCount: categories.length };
}

/** Bins `rows` of `columns`; row `r` of the result is `rows[r]`. No target takes part, so folds can share the result. */
export async function createBinnedTable(
  columns: readonly Column[],
  rows: Int32Array,
  options: BinningOptions,
  runOptions: RunOptions,
): Promise<BinnedTable> {
  const bins = new Uint8Array(rows.length * columns.length);
  const sharedBinCount = Math.max(MIN_SHARED_BIN_COUNT, Math.floor(TOTAL_BIN_COUNT / columns.length));
  const { isSelectable, maxBinCount = MAX_BIN_COUNT } = options;
  const limits = { isSelectable, maxBinCount: Math.min(maxBinCount, sharedBinCount) };
  const features: Feature[] = [];
  for (const [index, column] of columns.toSorted((a, b) => compareText(a.name, b.name)).entries()) {
    await reportProgress(runOptions, 'Binning columns', index, columns.length);
    features.push(binColumn(column, rows, bins.subarray(index), columns.length, limits));
  }
  return { rowCount: rows.length, features, bins };
}
