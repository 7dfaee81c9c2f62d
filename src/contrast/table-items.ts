import type { Note } from '../core/diagnostics.js';
import type { RunOptions } from '../core/run.js';
import { gatherValues, listIndexes } from '../core/typed-arrays.js';
import type { Condition } from '../data/condition.js';
import type { Column, Table, Transactions } from '../data/dataset.js';
import { excludeAmbiguousDates, parseDateColumn } from '../data/dates.js';
import { buildTransactionsFromColumns, type CodedColumn } from '../data/transactions-builder.js';
import { type BinnedTable, createBinnedTable } from '../mining/subgroups/binned-table.js';
import { createConditions } from '../mining/subgroups/conditions.js';

/** The numeric columns share about this many bins, within the limits for one column. */
const TOTAL_BIN_COUNT = 100;
const MIN_BIN_COUNT = 4;
const MAX_BIN_COUNT = 12;

const isOrdinal = (column: Column): boolean => column.kind === 'numeric' || parseDateColumn(column) !== undefined;

/** Returns the rows with the minimum and the maximum of each bin of the one feature. They determine every bound. */
function takeExtremeRows(table: BinnedTable): BinnedTable {
  const [feature] = table.features;
  if (feature.kind === 'categorical') return table;
  const values = Float64Array.from({ length: 2 * feature.binCount }, (_, row) => (row % 2 ? -Infinity : Infinity));
  for (let row = 0; row < table.rowCount; row++) {
    const index = 2 * table.bins[row];
    if (feature.values[row] < values[index]) values[index] = feature.values[row];
    if (feature.values[row] > values[index + 1]) values[index + 1] = feature.values[row];
  }
  const rows = listIndexes(values.length).filter((row) => values[row & ~1] <= values[row | 1]);
  const bins = Uint8Array.from(rows, (row) => row >> 1);
  return { rowCount: rows.length, features: [{ ...feature, values: gatherValues(values, rows) }], bins };
}

/** Adds both one-sided bounds at each bin edge of the one feature of `table` to `conditions`, and returns their rows. */
function encodeBounds(table: BinnedTable, conditions: Condition[]): CodedColumn[] {
  const [{ binCount }] = table.features;
  const extremes = takeExtremeRows(table);
  const createId = (kind: 'min' | 'max', bin: number): number =>
    conditions.push(createConditions(extremes, [{ feature: 0, kind, bins: [bin], logChoiceCount: 0 }])[0]) - 1;
  return Array.from({ length: binCount - 1 }, (_, bin) => {
    const itemIdByCode = new Int32Array(binCount + 1).fill(createId('max', bin), 0, bin + 1);
    itemIdByCode.fill(createId('min', bin + 1), bin + 1)[binCount] = -1;
    return { codes: table.bins, itemIdByCode };
  });
}

/** Converts `table` to baskets. A label becomes `column=value`, and a number or a date each bound that it meets. */
export async function convertTable(
  table: Table,
  runOptions: RunOptions,
): Promise<{ transactions: Transactions; notes: Note[] }> {
  const { columns, notes } = excludeAmbiguousDates(table.columns);
  const rows = listIndexes(table.size);
  const evenBinCount = Math.floor(TOTAL_BIN_COUNT / columns.filter(isOrdinal).length);
  const maxBinCount = Math.min(MAX_BIN_COUNT, Math.max(MIN_BIN_COUNT, evenBinCount));
  const conditions: Condition[] = [];
  const codedColumns: CodedColumn[] = [];
  for (const [index, column] of columns.entries()) {
    const columnRun = {
      ...runOptions,
      onProgress: () => runOptions.onProgress?.({ stage: 'Binning columns', done: index, total: columns.length }),
    };
    if (column.kind === 'numeric' || isOrdinal(column)) {
      codedColumns.push(
        ...encodeBounds(await createBinnedTable([column], rows, { maxBinCount }, columnRun), conditions),
      );
      continue;
    }
    const addCondition = (value: string) => conditions.push({ kind: 'equals', column: column.name, value }) - 1;
    codedColumns.push({ codes: column.codes, itemIdByCode: column.categories.map(addCondition) });
  }
  const transactions = buildTransactionsFromColumns(table.size, codedColumns, conditions);
  return { transactions: { ...transactions, ancestors: table.ancestors }, notes };
}

/** Returns `conditions` with a lower and an upper bound of one column joined into an interval. */
export function joinBounds(conditions: readonly Condition[]): Condition[] {
  const getKey = (condition: Condition) =>
    condition.kind === 'interval' || condition.kind === 'dates' ? condition.column : condition;
  return Array.from(Map.groupBy(conditions, getKey).values(), (bounds) => {
    const setEntries = bounds.flatMap(Object.entries).filter(([, value]) => value !== null);
    return { ...bounds[0], ...Object.fromEntries(setEntries) };
  });
}
