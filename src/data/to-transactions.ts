import { countAtMost, countBelow } from '../core/binary-search.js';
import { createDiagnostic, type Note } from '../core/diagnostics.js';
import type { Condition, IntervalCondition } from './condition.js';
import type { Dataset, NumericColumn, Transactions } from './dataset.js';
import { excludeUniqueDates } from './dates.js';
import { createTargetOnBasketsError, splitByTarget } from './target.js';
import { buildTransactionsFromColumns, type CodedColumn } from './transactions-builder.js';
import { RankedValues, type Weights } from './weights.js';

const DEFAULT_BINS = 4;

/** Converts `data` to baskets: a categorical cell becomes `column=value`, and a numeric cell one of `bins` intervals. */
export function toTransactions(
  data: Dataset,
  { target, bins }: { target?: string; bins?: number } = {},
): { transactions: Transactions; notes: Note[] } {
  if (data.kind === 'transactions') {
    if (target !== undefined) throw createTargetOnBasketsError();
    return { transactions: data, notes: [] };
  }
  const split = target === undefined ? undefined : splitByTarget(data, target);
  const { columns, notes: dateNotes } = excludeUniqueDates(
    split ? [...split.table.columns, split.target] : data.columns,
  );

  const { size, weights } = split?.table ?? data;
  const conditions: Condition[] = [];
  const discretisedColumns: string[] = [];
  const codedColumns = columns.map((column): CodedColumn => {
    if (column.kind === 'categorical') {
      const itemIdByCode = column.categories.map(
        (value) => conditions.push({ kind: 'equals', column: column.name, value }) - 1,
      );
      return { codes: column.codes, itemIdByCode };
    }
    const { ranges, codes, isDiscretised } = binByEqualFrequency(column, weights, bins ?? DEFAULT_BINS);
    if (isDiscretised) discretisedColumns.push(column.name);
    return { codes, itemIdByCode: ranges.map((range) => conditions.push(range) - 1) };
  });

  const notes = [...(split?.notes ?? []), ...dateNotes];
  if (discretisedColumns.length > 0) {
    notes.push(
      createDiagnostic(
        'columns-discretised',
        'Discretised {columns} into at most {bins} equal-frequency bins ({@bins}). Interval rules (rulescope intervals) find exact bounds instead.',
        { columns: discretisedColumns, bins: bins ?? DEFAULT_BINS },
      ),
    );
  }
  const transactions = buildTransactionsFromColumns(size, codedColumns, conditions);
  return {
    transactions: { ...transactions, ...(weights && { weights }), load: data.load, ancestors: data.ancestors },
    notes,
  };
}

/** Returns the distinct values of `sorted`, or undefined if there are more than `maxCount`. */
function findDistinctValues(sorted: Float64Array, maxCount: number): number[] | undefined {
  const values: number[] = [];
  for (let index = 0; index < sorted.length; index = countAtMost(sorted, sorted[index])) {
    if (values.push(sorted[index]) > maxCount) return undefined;
  }
  return values;
}

/** Returns the upper bounds of all bins but the last. Ties stay in one bin, and the remaining bins are rebalanced. */
function computeCutPoints(ranked: RankedValues, bins: number): number[] {
  const cutPoints: number[] = [];
  for (let start = 0, remainingBins = bins; remainingBins > 1; remainingBins--) {
    const idealEnd = start + (ranked.size - start) / remainingBins;
    const rank = Math.ceil(idealEnd) - 1;
    const [tieStart, tieEnd] = [ranked.countBelow(ranked.getValue(rank)), ranked.findTieEnd(rank)];
    const end =
      tieStart > start && (tieEnd === ranked.size || idealEnd - tieStart < tieEnd - idealEnd) ? tieStart : tieEnd;
    if (end === ranked.size) break;
    cutPoints.push(ranked.getValue(end - 1));
    start = end;
  }
  return cutPoints;
}

/** Splits a column into at most `bins` equal-frequency intervals, or one per distinct value if that is no more. */
function binByEqualFrequency(
  { name: column, values }: NumericColumn,
  weights: Weights,
  bins: number,
): { ranges: IntervalCondition[]; codes: Int32Array; isDiscretised: boolean } {
  const ranked = new RankedValues(values, weights);
  const distinctValues = findDistinctValues(ranked.sorted, bins);
  const cutPoints = distinctValues ?? computeCutPoints(ranked, bins);
  const ranges = distinctValues
    ? distinctValues.map((value): IntervalCondition => ({ kind: 'interval', column, lower: value, upper: value }))
    : [...cutPoints, null].map(
        (upper, index): IntervalCondition =>
          index === 0
            ? { kind: 'interval', column, lower: null, upper }
            : { kind: 'interval', column, lower: cutPoints[index - 1], upper, lowerOpen: true },
      );
  const codes = new Int32Array(values.length);
  for (let row = 0; row < values.length; row++) {
    codes[row] = Number.isNaN(values[row]) ? -1 : countBelow(cutPoints, values[row]);
  }
  return { ranges, codes, isDiscretised: !distinctValues };
}
