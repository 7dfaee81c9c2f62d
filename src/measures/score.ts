import { LimitError, UsageError } from '../core/errors.js';
import { createArgumentError } from '../core/options.js';
import { formatValue } from '../core/text.js';
import {
  type Cells,
  type ContingencyTables,
  type Counts,
  createCells,
  findCountError,
  type Measure,
  setCells,
} from './measure.js';
import { type MeasureRef, resolveMeasures } from './options.js';

/** One column to fill: a measure's values or, with `asRankKeys`, its rank keys. */
export interface ScoreColumn {
  measure: Measure;
  asRankKeys?: boolean;
  /** Receives the score of table `start + i` at index `i`. */
  out: Float64Array;
}

/** An exact tail sum takes about √n steps, which is still fast at this n. */
const MAX_N = 1e12;

export const scoreCounts = (measure: Measure, { n, na, nb, nab }: Counts): number =>
  measure.compute(createCells(n, na, nb, nab));

/** Returns the sort key of one table: higher is always better, and NaN is undefined. */
export function computeRankKey(measure: Measure, cells: Cells): number {
  const key = measure.rankKey ? measure.rankKey(cells) : measure.compute(cells);
  return measure.better === 'lower' ? 0 - key : key;
}

/** Fills `columns` for the tables in [`start`, `end`). Measures share intermediate results within the single pass. */
export function scoreColumns(
  columns: readonly ScoreColumn[],
  tables: ContingencyTables,
  start = 0,
  end = tables.size,
): void {
  const { n, na, nb, nab } = tables;
  const cells = createCells(n, 0, 0, 0);
  for (let tableIndex = start; tableIndex < end; tableIndex++) {
    setCells(cells, na[tableIndex], nb[tableIndex], nab[tableIndex]);
    for (let columnIndex = 0; columnIndex < columns.length; columnIndex++) {
      const { measure, asRankKeys, out } = columns[columnIndex];
      out[tableIndex - start] = asRankKeys ? computeRankKey(measure, cells) : measure.compute(cells);
    }
  }
}

function scoreColumn(measure: Measure, asRankKeys: boolean, tables: ContingencyTables): Float64Array {
  const out = new Float64Array(tables.size);
  scoreColumns([{ measure, asRankKeys, out }], tables);
  return out;
}

/** Returns the value of `measure` on each table. */
export function scoreTables(measure: Measure, tables: ContingencyTables): Float64Array {
  return scoreColumn(measure, false, tables);
}

/** Returns the sort key of each table: higher is always better, and NaN is undefined. */
export function computeRankKeys(measure: Measure, tables: ContingencyTables): Float64Array {
  return scoreColumn(measure, true, tables);
}

/** Formats a p-value. A value that underflows is shown as an upper bound, never as 0. */
export const formatPValue = (p: number, digits?: number): string => (p < 1e-300 ? '<1e-300' : formatValue(p, digits));

/** Formats `value` as a score of the given measure. */
export const formatScore = ({ id }: Pick<Measure, 'id'>, value: number, digits?: number): string =>
  (id === 'fisherP' ? formatPValue : formatValue)(value, digits);

/** Returns the values of `measures` (default: the paper's 36), by id, for a rule or any four counts. */
export function measureValues(counts: Counts, measures?: MeasureRef | readonly MeasureRef[]): Record<string, number> {
  if (typeof counts !== 'object' || counts === null) {
    throw createArgumentError('counts', 'an object with n, na, nb and nab', counts);
  }
  const reason = findCountError(counts);
  if (reason) {
    throw new UsageError('invalid-counts', 'Invalid counts: {reason}. nab is the number of rows with both sides.', {
      reason,
    });
  }
  if (counts.n > MAX_N) {
    throw new LimitError('n-too-large', 'n must be at most {max}; got {n}. Scale the counts down.', {
      max: MAX_N,
      n: counts.n,
    });
  }
  const cells = createCells(counts.n, counts.na, counts.nb, counts.nab);
  return Object.fromEntries(resolveMeasures(measures).map((measure) => [measure.id, measure.compute(cells)]));
}
