import { createDiagnostic, type Note } from '../core/diagnostics.js';
import { InputError, UsageError } from '../core/errors.js';
import { IntList } from '../core/typed-arrays.js';
import { type CategoricalColumn, type NumericColumn, type Table, takeRows } from './dataset.js';
import { findColumnIndex, findNameIndex } from './names.js';

/** A numeric target with more distinct values than this is continuous, not a class. */
const MAX_NUMERIC_CLASSES = 100;

export interface TargetSplit {
  /** The labelled rows, without the target column. */
  table: Table;
  /** The class of each labelled row. No code is missing. */
  target: CategoricalColumn;
  /** The indexes of the labelled rows, if any row was excluded. */
  rows?: Int32Array;
  notes: Note[];
}

export const createTargetOnBasketsError = (): UsageError =>
  new UsageError(
    'target-requires-table',
    '{@target} requires a table, but the data is baskets. To predict an item, use {@consequentIn}.',
  );

export function createUnlabelledRowsNote(count: number, column: string, firstRow: number): Note {
  const template = 'Excluded {count|row} with no {column} (the first is data row {row}).';
  return createDiagnostic('unlabelled-rows-excluded', template, { count, column, row: firstRow + 1 });
}

/** Returns the name of the column that `target` refers to, by name or by its 1-based position in the input. */
export function findTargetName({ columns, inputNames }: Table, target: string): string {
  const names = columns.map(({ name }) => name);
  const isPosition = /^\d+$/.test(target) && !names.includes(target);
  const positions = inputNames ?? names;
  return names[
    findNameIndex(names, isPosition ? positions[findColumnIndex(positions, target, 'target')] : target, 'target')
  ];
}

function toClassColumn({ name, values }: NumericColumn): CategoricalColumn {
  const distinctValues = new Set<number>();
  for (const value of values) {
    if (!Number.isNaN(value) && distinctValues.add(value).size > MAX_NUMERIC_CLASSES) {
      throw new InputError(
        'continuous-target',
        '{@target} must be a column of classes, but {column} has more than {max} distinct numbers. Discretise it first, or list it in {@categorical}.',
        { column: name, max: MAX_NUMERIC_CLASSES },
      );
    }
  }
  const classes = [...distinctValues].sort((a, b) => a - b);
  const codeByValue = new Map(classes.map((value, code) => [value, code]));
  const codes = new Int32Array(values.length).map((_, row) => codeByValue.get(values[row]) ?? -1);
  return { kind: 'categorical', name, categories: classes.map(String), codes };
}

/** Splits `table` into its attributes and the class column `targetName`, and excludes the unlabelled rows. */
export function splitByTarget(table: Table, targetName: string): TargetSplit {
  const names = table.columns.map(({ name }) => name);
  const column = table.columns[names.indexOf(findTargetName(table, targetName))];
  const target = column.kind === 'numeric' ? toClassColumn(column) : column;
  const attributes = { ...table, columns: table.columns.filter((other) => other !== column) };
  if (!target.codes.includes(-1)) return { table: attributes, target, notes: [] };

  const labelledRows = new IntList(table.size);
  for (let row = 0; row < table.size; row++) if (target.codes[row] >= 0) labelledRows.push(row);
  if (labelledRows.length === 0) {
    throw new InputError(
      'empty-target',
      'The target {column} is missing in every row. Name another column in {@target}.',
      { column: target.name },
    );
  }
  const rows = labelledRows.view();
  return {
    table: takeRows(attributes, rows),
    target: { ...target, codes: target.codes.filter((code) => code >= 0) },
    rows,
    notes: [createUnlabelledRowsNote(table.size - rows.length, target.name, target.codes.indexOf(-1))],
  };
}
