import { findRoundestNumber } from '../../core/round-number.js';
import { compareText } from '../../core/text.js';
import { listIndexes } from '../../core/typed-arrays.js';
import type { Condition, IntervalCondition } from '../../data/condition.js';
import { formatRoundestDate } from '../../data/dates.js';
import { isInRange, toNumericRange } from '../../data/numeric-range.js';
import type { BinnedTable } from './binned-table.js';
import { findCoveredRows, type Selector } from './selector.js';

/** The two values between which a bound may lie without changing the covered rows. */
interface Gap {
  /** The outermost covered value. */
  inside: number;
  /** The nearest value that the bound excludes. */
  outside: number;
}

/** Returns the gap of `bound` among `rows`. Where it excludes none of them, `outside` comes from all rows. */
function findGap(table: BinnedTable, values: Float64Array, bound: Selector, rows: Int32Array): Gap {
  const sign = bound.kind === 'max' ? 1 : -1;
  const stride = table.features.length;
  let [inside, outside] = [-Infinity, Infinity];
  for (const row of rows) {
    const value = sign * values[row];
    if (Number.isNaN(value)) continue;
    if (sign * table.bins[row * stride + bound.feature] <= sign * bound.bins[0]) inside = Math.max(inside, value);
    else outside = Math.min(outside, value);
  }
  if (outside === Infinity && rows.length < table.rowCount) {
    return { ...findGap(table, values, bound, listIndexes(table.rowCount)), inside: sign * inside + 0 };
  }
  return { inside: sign * inside + 0, outside: sign * outside + 0 };
}

/** Returns the roundest bound in `gap`. It is strict only where that makes it rounder. */
function findRoundestBound({ inside, outside }: Gap): { value: number; isOpen: boolean } {
  const closed = findRoundestNumber(inside, outside);
  const open = findRoundestNumber(inside, outside, true);
  const isOpen = open.roundness > closed.roundness && !(Number.isInteger(inside) && Math.abs(outside - inside) === 1);
  return { value: (isOpen ? open : closed).value, isOpen };
}

function createIntervalCondition(column: string, min: Gap | undefined, max: Gap | undefined): IntervalCondition {
  if (min && min.inside === max?.inside) return { kind: 'interval', column, lower: min.inside, upper: min.inside };
  const [lower, upper] = [min, max].map((gap) => gap && findRoundestBound(gap));
  return {
    kind: 'interval',
    column,
    lower: lower?.value ?? null,
    upper: upper?.value ?? null,
    ...(lower?.isOpen && { lowerOpen: true }),
    ...(upper?.isOpen && { upperOpen: true }),
  };
}

/** Returns the condition of `selectors`, which test one feature, on the `rows` that pass the other conditions. */
function createCondition(table: BinnedTable, selectors: readonly Selector[], rows: Int32Array): Condition {
  const [first] = selectors;
  const feature = table.features[first.feature];
  const column = feature.name;
  if (first.kind === 'missing') return { kind: 'missing', column };
  if (feature.kind === 'categorical') {
    const values = first.bins.map((bin) => feature.categories[bin]).sort(compareText);
    return values.length === 1 ? { kind: 'equals', column, value: values[0] } : { kind: 'set', column, values };
  }
  const [min, max] = ['min', 'max'].map((kind) => {
    const bound = selectors.find((selector) => selector.kind === kind);
    return bound && findGap(table, feature.values, bound, rows);
  });
  if (feature.kind === 'date') {
    const from = min ? formatRoundestDate(min.outside, min.inside) : null;
    return { kind: 'dates', column, from, before: max ? formatRoundestDate(max.inside, max.outside) : null };
  }
  const gap = min ?? max;
  // An indicator reads better as `flag = 1` than as `flag >= 1`.
  const isIndicator = (value: number) => Number.isNaN(value) || value === gap?.inside || value === gap?.outside;
  if (gap && feature.values.every(isIndicator)) return createIntervalCondition(column, gap, gap);
  return createIntervalCondition(column, min, max);
}

/**
 * Returns conditions that cover the same rows of `table` as `selectors`, with the roundest bounds. The condition that
 * excludes the most rows comes first.
 */
export function createConditions(table: BinnedTable, selectors: readonly Selector[]): Condition[] {
  let rows = listIndexes(table.rowCount);
  const groups = [...Map.groupBy(selectors, ({ feature }) => feature)]
    .map(([feature, group]) => ({ feature, group, rowCount: findCoveredRows(table, rows, group).length }))
    .sort((a, b) => a.rowCount - b.rowCount || a.feature - b.feature);
  return groups.map(({ feature, group }, index) => {
    const laterSelectors = groups.slice(index + 1).flatMap((later) => later.group);
    const condition = createCondition(table, group, findCoveredRows(table, rows, laterSelectors));
    // A rounded bound may admit rows that a later condition excludes, and that one must go on excluding them.
    const tested = table.features[feature];
    if (tested.kind !== 'categorical' && (condition.kind === 'interval' || condition.kind === 'dates')) {
      const range = toNumericRange(condition);
      rows = rows.filter((row) => isInRange(tested.values[row], range));
    } else rows = findCoveredRows(table, rows, group);
    return condition;
  });
}
