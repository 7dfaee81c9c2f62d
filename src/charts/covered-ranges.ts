import { scaleLinear } from 'd3-scale';
import { type Condition, getConditionColumn } from '../data/condition.js';
import { parseDate } from '../data/dates.js';
import { type NumericRange, toNumericRange } from '../data/numeric-range.js';
import { type BinnedAxis, OTHER_CATEGORY } from '../study/distribution/bin-column.js';
import type { Range } from './primitives/frame.js';

export const findConditions = (conditions: readonly Condition[] = [], { name }: Pick<BinnedAxis, 'name'>) =>
  conditions.filter((condition) => getConditionColumn(condition) === name);

/** Returns one range per run of adjacent bins that hold one of `values`. */
function getCategoryRanges(values: readonly string[], categories: readonly string[]): Range[] {
  const bins = new Set(values.map((value) => categories.indexOf(categories.includes(value) ? value : OTHER_CATEGORY)));
  bins.delete(-1);
  const sortedBins = [...bins].sort((a, b) => a - b);
  const ends = sortedBins.filter((bin) => !bins.has(bin + 1));
  return sortedBins.filter((bin) => !bins.has(bin - 1)).map((start, index) => [start, ends[index] + 1]);
}

/** Returns the range of the whole bins that `range` covers, where each bin is centred on one integer. */
const coverIntegerBins = ({ lower, upper, lowerOpen, upperOpen }: NumericRange): Range => [
  (lowerOpen ? Math.floor(lower) + 1 : Math.ceil(lower)) - 0.5,
  (upperOpen ? Math.ceil(upper) - 1 : Math.floor(upper)) + 0.5,
];

function getConditionRanges(condition: Condition, axis: BinnedAxis): Range[] {
  const { categories, times, edges } = axis;
  const scaleTime = (time: number) =>
    times && Number.isFinite(time) ? scaleLinear(times, edges).clamp(true)(time) : time;
  if (condition.kind === 'missing') return [];
  const hasIntegerBins = edges[1] - edges[0] === 1 && !Number.isInteger(edges[0]);
  if (condition.kind === 'interval' && hasIntegerBins) return [coverIntegerBins(toNumericRange(condition))];
  if (condition.kind === 'interval' || (condition.kind === 'dates' && times)) {
    const { lower, upper } = toNumericRange(condition);
    return [[scaleTime(lower), scaleTime(upper)]];
  }
  if (!categories || (condition.kind !== 'equals' && condition.kind !== 'set')) return [[-Infinity, Infinity]];
  const values = condition.kind === 'set' ? condition.values : [condition.value];
  if (!times) return getCategoryRanges(values, categories);
  const positions = values.map((value) => scaleTime(parseDate(value))).filter(Number.isFinite);
  return positions.map((position) => [position, position]);
}

const intersectRanges = (ranges: Range[], others: Range[]): Range[] =>
  ranges
    .flatMap(([low, high]) => others.map(([from, to]): Range => [Math.max(low, from), Math.min(high, to)]))
    .filter(([low, high]) => low <= high);

/** Returns the ranges on `axis` that satisfy `conditions`. There are none for a missing value, which is off the axis. */
export const getCoveredRanges = (conditions: readonly Condition[] | undefined, axis: BinnedAxis): Range[] =>
  findConditions(conditions, axis)
    .map((condition) => getConditionRanges(condition, axis))
    .reduce(intersectRanges, [[-Infinity, Infinity]]);
