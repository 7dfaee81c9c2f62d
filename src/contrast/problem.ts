import { sortIntoBuckets } from '../core/counting-sort.js';
import { createDiagnostic, type Note } from '../core/diagnostics.js';
import type { RunOptions } from '../core/run.js';
import { gatherValues } from '../core/typed-arrays.js';
import { conditionText, getConditionColumn, stripNegation } from '../data/condition.js';
import { type Dataset, type Transactions, takeSample } from '../data/dataset.js';
import { listAncestorIds } from '../data/steps/ancestors.js';
import { countCells, getTotalWeight, listOccurrences } from '../data/weights.js';
import { getTestedColumn } from '../rules/match-conditions.js';
import { computeRowKeys, drawSample, keepOneRowPerId } from '../validation/row-keys.js';
import { chooseSamplingRates } from '../validation/sampling-rates.js';
import { type Comparison, listComparisons } from './comparisons.js';
import { computeBasketSizes, stratifySizes } from './confounders.js';
import { countGroupSizes, type Groups } from './groups.js';
import { convertTable } from './table-items.js';

/** The tests read about this many items or cells, within the limits on rows. */
const SAMPLE_OCCURRENCES = 3_000_000;
const MIN_SAMPLE_ROWS = 20_000;
const MAX_SAMPLE_ROWS = 200_000;
/** The work budget overrides `MIN_SAMPLE_ROWS` for long rows, down to `MIN_AFFORDABLE_ROWS`. */
const MAX_SAMPLE_OCCURRENCES = 1.6e7;
const MIN_AFFORDABLE_ROWS = 500;
/** A numeric cell becomes several items. */
const OCCURRENCES_PER_CELL = 4;

/** The rows that the tests read, as baskets, sorted by group and within a group by stratum. */
export interface ContrastProblem {
  transactions: Transactions;
  groupSizes: number[];
  /** The number of strata of basket size. A table has one. */
  stratumCount: number;
  /** The mean basket size in each stratum. */
  meanSizes: number[];
  /** The first row of stratum `s` of group `g` is `starts[g * stratumCount + s]`. The last entry is the row count. */
  starts: Int32Array;
  comparisons: Comparison[];
  /** By item id, the number of rows of each group that have it. */
  itemCounts: Int32Array[];
  /** The ids of the items of the columns that restate the groups. */
  excludedItems: Set<number>;
  /** Whether two items test the same column, or one implies the other by definition. */
  areRelated(a: number, b: number): boolean;
  notes: Note[];
}

/** Returns a sample within the work budget, with one row of each id, since the rows of one id are not independent. */
function drawTestedRows(data: Dataset, groups: Groups, seed: number): Int32Array {
  const width =
    data.kind === 'table' ? OCCURRENCES_PER_CELL * data.columns.length : countCells(data) / getTotalWeight(data);
  const rowKeys = data.kind === 'table' && data.ids ? keepOneRowPerId(computeRowKeys(data, seed)) : undefined;
  const sizes = countGroupSizes(groups, rowKeys?.weights ?? data.weights);
  const minRowCount = Math.min(MIN_SAMPLE_ROWS, Math.max(MIN_AFFORDABLE_ROWS, MAX_SAMPLE_OCCURRENCES / width));
  const budget = Math.min(MAX_SAMPLE_ROWS, Math.max(minRowCount, SAMPLE_OCCURRENCES / width));
  const rates = chooseSamplingRates(sizes, budget);
  if (!rowKeys && rates.every((rate) => rate === 1)) return listOccurrences(data);
  return drawSample(rowKeys ?? computeRowKeys(data, seed), (row) => rates[groups.codes[row]]).rows;
}

function countItemsByGroup({ conditions, offsets, items }: Transactions, codes: Int32Array, groupCount: number) {
  const counts = new Int32Array(conditions.length * groupCount);
  for (let row = 0; row < codes.length; row++) {
    for (let index = offsets[row]; index < offsets[row + 1]; index++) counts[items[index] * groupCount + codes[row]]++;
  }
  return conditions.map((_, item) => counts.subarray(item * groupCount, (item + 1) * groupCount));
}

/** Returns the items of each column that determines the group, or that the group determines. */
function findRestatingColumns({ conditions, size }: Transactions, itemCounts: Int32Array[], sizes: number[]) {
  const itemsByColumn = Map.groupBy(conditions.keys(), (item) => getTestedColumn(conditions[item]));
  return [...itemsByColumn].filter(([column, items]) => {
    const counts = items.map((item) => itemCounts[item]).filter((list) => list.some(Boolean));
    if (column === undefined || counts.length < 2) return false;
    const isDetermined = counts.every((list) => list.every((count, group) => count === 0 || count === sizes[group]));
    const total = counts.reduce((sum, list) => sum + Math.max(...list), 0);
    return isDetermined || (total === size && counts.every((list) => list.filter(Boolean).length === 1));
  });
}

/** Samples, converts and sorts the rows of `data`. `addItems` may add items to the baskets, such as negations. */
export async function createContrastProblem(
  data: Dataset,
  groups: Groups,
  seed: number,
  addItems: (transactions: Transactions) => Transactions,
  runOptions: RunOptions,
): Promise<ContrastProblem> {
  const sampledRows = drawTestedRows(data, groups, seed);
  const { strata, meanSizes } = stratifySizes(
    data.kind === 'table' ? new Int32Array(sampledRows.length) : gatherValues(computeBasketSizes(data), sampledRows),
  );
  const stratumCount = meanSizes.length;
  const buckets = strata.map((stratum, index) => groups.codes[sampledRows[index]] * stratumCount + stratum);
  const { order, starts } = sortIntoBuckets(buckets, groups.names.length * stratumCount);
  const rows = gatherValues(sampledRows, order);
  const sample = takeSample(data, rows);
  const converted =
    sample.kind === 'table'
      ? await convertTable(
          { ...sample, columns: sample.columns.filter(({ name }) => !groups.columns.includes(name)) },
          runOptions,
        )
      : { transactions: sample, notes: [] };
  const transactions = addItems(converted.transactions);
  const { conditions } = transactions;

  const codes = gatherValues(groups.codes, rows);
  const groupSizes = countGroupSizes({ ...groups, codes });
  const itemCounts = countItemsByGroup(transactions, codes, groupSizes.length);
  const restating = findRestatingColumns(transactions, itemCounts, groupSizes);
  const notes = [...converted.notes];
  if (restating.length > 0) {
    const columns = restating.map(([column]) => column as string);
    notes.push(createDiagnostic('group-restated', 'Excluded, since they restate the groups: {columns}.', { columns }));
  }
  if (rows.length < getTotalWeight(data)) {
    const template = 'The tests read a seeded sample of {sampleSize|row}{perId}. The counts are of all rows.';
    const perId = { literal: data.kind === 'table' && data.ids ? ', at most one for each id' : '' };
    notes.push(createDiagnostic('contrast-sampled', template, { sampleSize: rows.length, perId }));
  }
  const columns = conditions.map(getConditionColumn);
  const ancestorIds = listAncestorIds(transactions);
  const texts = conditions.map((condition) => conditionText(stripNegation(condition)));
  return {
    transactions,
    groupSizes,
    stratumCount,
    meanSizes,
    starts,
    comparisons: listComparisons(groupSizes, groups),
    itemCounts,
    excludedItems: new Set(restating.flatMap(([, items]) => items)),
    areRelated: (a, b) =>
      (columns[a] ?? texts[a]) === (columns[b] ?? texts[b]) ||
      (ancestorIds !== undefined && (ancestorIds[a].includes(b) || ancestorIds[b].includes(a))),
    notes,
  };
}
