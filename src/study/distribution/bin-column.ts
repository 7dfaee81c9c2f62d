import { scaleLinear, scaleUtc } from 'd3-scale';
import { countAtMost } from '../../core/binary-search.js';
import { type Condition, getConditionColumn } from '../../data/condition.js';
import type { CategoricalColumn, Column, NumericColumn } from '../../data/dataset.js';
import { formatRoundestDate, parseDateColumn } from '../../data/dates.js';
import { RankedValues, type Weights } from '../../data/weights.js';

/** A binned attribute. Category k is the bin from k to k + 1. */
export interface BinnedAxis {
  name: string;
  edges: number[];
  categories?: string[];
  /** For dates, the time of each edge. Each category is then a period, named by its start. */
  times?: number[];
  /** The row count of each class with no value, if any class has enough. A suppressed count is 0. */
  missingCounts?: number[];
}

const MAX_CATEGORIES = 12;
const PERIOD_COUNT = 8;
export const MISSING = -1;
/** The name of the bin that pools the categories without a bin. */
export const OTHER_CATEGORY = '(other)';

export interface BinnedColumn {
  axis: BinnedAxis;
  binIndexes: Int32Array;
}

/**
 * Gives a bin to each of the `maxCategories` most frequent categories with `minCellCount` rows, and one to the rest.
 * The categories in `requiredValues` get a bin first.
 */
export function binCategories(
  { name, categories, codes }: CategoricalColumn,
  weights: Weights,
  maxCategories: number,
  minCellCount: number,
  requiredValues: readonly string[] = [],
): BinnedColumn {
  const counts = new Int32Array(categories.length);
  for (let row = 0; row < codes.length; row++) if (codes[row] !== MISSING) counts[codes[row]] += weights?.[row] ?? 1;
  const requiredCodes = new Set(requiredValues.map((value) => categories.indexOf(value)));
  const frequentCodes = [...counts.keys()]
    .filter((code) => counts[code] >= minCellCount)
    .sort((a, b) => Number(requiredCodes.has(b)) - Number(requiredCodes.has(a)) || counts[b] - counts[a]);
  const namedCodes = frequentCodes.slice(0, Math.max(maxCategories, requiredCodes.size)).sort((a, b) => a - b);
  const bins = new Int32Array(categories.length).fill(namedCodes.length);
  for (const [bin, code] of namedCodes.entries()) bins[code] = bin;
  const binIndexes = codes.map((code) => (code === MISSING ? MISSING : bins[code]));
  const names = [
    ...namedCodes.map((code) => categories[code]),
    ...(binIndexes.includes(namedCodes.length) ? [OTHER_CATEGORY] : []),
  ];
  return { axis: { name, categories: names, edges: [...names.keys(), names.length] }, binIndexes };
}

/** Creates about `binCount` bins with round edges. Outliers do not set the range, and count in the outermost bins. */
function binNumbers(
  { name, values }: NumericColumn,
  weights: Weights,
  binCount: number,
  minCellCount: number,
): BinnedColumn {
  const ranked = new RankedValues(values, weights);
  if (ranked.size < 2 * minCellCount - 1)
    return { axis: { name, edges: [0, 1] }, binIndexes: new Int32Array(values.length).fill(MISSING) };
  const [low, high] = [ranked.getValue(minCellCount - 1), ranked.getValue(ranked.size - minCellCount)];
  const hasUnitBins =
    high - low <= 1.5 * binCount &&
    ranked.sorted.every((value) => value < low || value > high || Number.isInteger(value));
  const edges = hasUnitBins
    ? Array.from({ length: high - low + 2 }, (_, step) => low + step - 0.5)
    : scaleLinear()
        .domain(low < high ? [low, high] : [low - 1, high + 1])
        .nice(binCount)
        .ticks(binCount);
  const bins = edges.length - 1;
  const perUnit = bins / (edges[bins] - edges[0]);
  const binIndexes = Int32Array.from(values, (value) =>
    Number.isNaN(value) ? MISSING : Math.max(0, Math.min(bins - 1, Math.floor((value - edges[0]) * perUnit + 1e-9))),
  );
  return { axis: { name, edges }, binIndexes };
}

/** Bins dates by calendar period, or returns undefined if they span none. Outliers count in the outermost bins. */
function binDates(column: CategoricalColumn, weights: Weights, minCellCount: number): BinnedColumn | undefined {
  const timeByCode = parseDateColumn(column);
  if (!timeByCode) return undefined;
  const values = new Float64Array(column.codes.length).map((_, row) => timeByCode[column.codes[row]] ?? Number.NaN);
  const ranked = new RankedValues(values, weights);
  const [low, high] = [ranked.getValue(minCellCount - 1), ranked.getValue(ranked.size - minCellCount)];
  if (!(low < high)) return undefined;
  const times = Float64Array.from(
    scaleUtc()
      .domain([low, high + 1])
      .nice(PERIOD_COUNT)
      .ticks(PERIOD_COUNT),
    Number,
  );
  const categories = Array.from(times.subarray(0, -1), (time) => formatRoundestDate(time - 1, time));
  const innerEdges = times.subarray(1, -1);
  return {
    axis: { name: column.name, categories, edges: [...times.keys()], times: [...times] },
    binIndexes: column.codes.map((code, row) => (code === MISSING ? MISSING : countAtMost(innerEdges, values[row]))),
  };
}

export function binColumn(
  column: Column,
  weights: Weights,
  binCount: number,
  minCellCount: number,
  conditions: readonly Condition[] = [],
): BinnedColumn {
  if (column.kind === 'numeric') return binNumbers(column, weights, binCount, minCellCount);
  const testedValues = conditions
    .filter((condition) => getConditionColumn(condition) === column.name)
    .flatMap((condition) =>
      condition.kind === 'set' ? condition.values : condition.kind === 'equals' ? condition.value : [],
    );
  return (
    binDates(column, weights, minCellCount) ??
    binCategories(column, weights, MAX_CATEGORIES, minCellCount, testedValues)
  );
}
