import type { Note } from '../core/diagnostics.js';
import { InputError, LimitError, UsageError } from '../core/errors.js';
import { findRoundestNumber } from '../core/round-number.js';
import { conditionText, type IntervalCondition } from './condition.js';
import { type CategoricalColumn, type NumericColumn, type Table, takeRows } from './dataset.js';
import { createUnlabelledRowsNote, findTargetName } from './target.js';
import { computeWeightedMean } from './weights.js';

export type Direction = 'high' | 'low';

export interface TargetTypeOptions {
  /** Default: `numeric` for a column of numbers with more than 10 distinct values, unless `positive` names a class. */
  targetType?: 'class' | 'numeric';
  /** For a numeric target, whether to seek high or low values. Default: high. */
  direction?: Direction;
}

/** A numeric target. No value is missing. */
export interface NumericOutcome {
  column: NumericColumn;
  direction: Direction;
  mean: number;
  /** The consequent of every rule: the value is beyond `mean`, in `direction`. */
  condition: IntervalCondition;
}

const MAX_DEFAULT_CLASS_COUNT = 10;
/** Sums of squares of larger values could overflow. */
const MAX_TARGET_MAGNITUDE = 1e100;

/** Returns the column `target` of `table` if it is to be treated as a number, and undefined if it holds classes. */
export function findNumericTarget(
  table: Table,
  target: string,
  { targetType, direction, positive }: TargetTypeOptions & { positive?: unknown },
): NumericColumn | undefined {
  const targetName = findTargetName(table, target);
  const column = table.columns[table.columns.findIndex(({ name }) => name === targetName)];
  const option = targetType === 'numeric' ? 'targetType' : direction && 'direction';
  if (option && (column.kind !== 'numeric' || targetType === 'class' || positive !== undefined)) {
    throw new UsageError(
      'numeric-target-expected',
      '{option} needs a numeric target, but {column} is taken as classes.',
      {
        option: { option },
        column: column.name,
      },
    );
  }
  if (column.kind !== 'numeric' || targetType === 'class' || positive !== undefined) return undefined;
  if (option) return column;
  const distinctValues = new Set<number>();
  const isContinuous = column.values.some(
    (value) => !Number.isNaN(value) && distinctValues.add(value).size > MAX_DEFAULT_CLASS_COUNT,
  );
  return isContinuous ? column : undefined;
}

/** Returns `table` without the rows that have no value in `column`. */
export function dropMissingTargets(table: Table, { name, values }: NumericColumn): { table: Table; notes: Note[] } {
  if (values.some((value) => Math.abs(value) > MAX_TARGET_MAGNITUDE)) {
    throw new LimitError('target-too-large', 'The target {column} has values beyond 1e100. Rescale it.', {
      column: name,
    });
  }
  const firstMissing = values.findIndex(Number.isNaN);
  if (firstMissing < 0) return { table, notes: [] };
  const rows = new Int32Array(table.size).map((_, row) => row).filter((row) => !Number.isNaN(values[row]));
  return {
    table: takeRows(table, rows),
    notes: [createUnlabelledRowsNote(table.size - rows.length, name, firstMissing)],
  };
}

/** Replaces the numeric column `target`, which has no missing value, by two classes: the text of `outcome.condition`, and the rest. */
export function dichotomizeTarget(
  table: Table,
  target: string,
  direction: Direction,
): { table: Table; outcome: NumericOutcome } {
  const column = table.columns.find(({ name }) => name === target) as NumericColumn;
  const sign = direction === 'high' ? 1 : -1;
  const mean = computeWeightedMean(column.values, table.weights);
  const codes = new Int32Array(table.size);
  let [maxWithin, minBeyond] = [-Infinity, Infinity];
  for (let row = 0; row < table.size; row++) {
    const value = sign * column.values[row];
    codes[row] = Number(value > sign * mean);
    if (codes[row]) minBeyond = Math.min(minBeyond, value);
    else maxWithin = Math.max(maxWithin, value);
  }
  if (minBeyond === Infinity || maxWithin === -Infinity) {
    throw new InputError('constant-target', 'The target {column} must have at least two distinct values.', {
      column: target,
    });
  }
  const bound = sign * findRoundestNumber(maxWithin, minBeyond).value + 0;
  const condition: IntervalCondition =
    direction === 'high'
      ? { kind: 'interval', column: target, lower: bound, upper: null, lowerOpen: true }
      : { kind: 'interval', column: target, lower: null, upper: bound, upperOpen: true };
  const classes: CategoricalColumn = {
    kind: 'categorical',
    name: target,
    categories: ['rest', conditionText(condition)],
    codes,
  };
  const columns = table.columns.map((other) => (other === column ? classes : other));
  return { table: { ...table, columns }, outcome: { column, direction, mean, condition } };
}
