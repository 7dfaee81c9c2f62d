import type { Note } from '../../core/diagnostics.js';
import { InputError, UsageError } from '../../core/errors.js';
import { compareText } from '../../core/text.js';
import type { Condition } from '../../data/condition.js';
import type { Column, Table } from '../../data/dataset.js';
import { excludeAmbiguousDates } from '../../data/dates.js';
import { findNameIndex } from '../../data/names.js';
import {
  dichotomizeTarget,
  dropMissingTargets,
  findNumericTarget,
  type TargetTypeOptions,
} from '../../data/numeric-target.js';
import { splitByTarget } from '../../data/target.js';
import { getTotalWeight } from '../../data/weights.js';

export interface TargetOptions extends Pick<TargetTypeOptions, 'targetType'> {
  target: string;
  positive?: string | number | boolean;
}

interface LabelledRows {
  /** The labelled rows, with the target column. */
  table: Table;
  attributes: Column[];
  target: string;
  /** By row: the number, or an index into `classes`. */
  values: Float64Array;
  /** The consequent of a rule for each class. A number has one: that it is above its mean. */
  consequents: Condition[];
  notes: Note[];
}

export type LabelledTable = LabelledRows &
  ({ kind: 'class'; classes: string[]; classCounts: number[] } | { kind: 'numeric'; mean: number });

const MIN_ROW_COUNT = 10;
const MAX_CLASS_COUNT = 100;

function checkRowCount(rowCount: number, target: string): void {
  if (rowCount >= MIN_ROW_COUNT) return;
  const template = 'A model needs at least {min} rows with a value of {target}; got {rowCount}.';
  throw new InputError('too-few-rows', template, { min: MIN_ROW_COUNT, target, rowCount });
}

function checkClassCount(classes: readonly string[], rowCount: number, target: string): void {
  if (classes.length === 1) {
    const template = 'The target {target} has only one class, {name}. A model needs at least two.';
    throw new InputError('single-class', template, { target, name: classes[0] });
  }
  if (classes.length > Math.min(MAX_CLASS_COUNT, rowCount / 2)) {
    throw new InputError(
      'too-many-classes',
      'The target {target} has {classCount|class|classes} in {rowCount|row}. A model takes at most {max} classes, with two rows each on average. Check {@target}, or merge classes.',
      { target, classCount: classes.length, rowCount, max: MAX_CLASS_COUNT },
    );
  }
}

function labelClasses(data: Table, { target: name, positive }: TargetOptions) {
  const { table, target, notes } = splitByTarget(data, name);
  const { categories, codes } = target;
  checkRowCount(getTotalWeight(table), target.name);
  const counts = new Int32Array(categories.length);
  for (let row = 0; row < codes.length; row++) counts[codes[row]] += table.weights?.[row] ?? 1;
  const order = [...counts.keys()]
    .filter((code) => counts[code] > 0)
    .sort((a, b) => compareText(categories[a], categories[b]));
  const listClasses = () => order.map((code) => categories[code]);
  if (order.every((code) => Number.isFinite(Number(categories[code]))))
    order.sort((a, b) => Number(categories[a]) - Number(categories[b]));
  checkClassCount(listClasses(), getTotalWeight(table), target.name);
  if (order.length === 2) {
    const positiveIndex =
      positive === undefined
        ? Number(counts[order[1]] <= counts[order[0]])
        : findNameIndex(listClasses(), String(positive), 'positive', 'value');
    if (positiveIndex === 0) order.reverse();
  } else if (positive !== undefined) {
    const template = '{@positive} needs a target with two classes, and {target} has {classCount}. Remove it.';
    throw new UsageError('positive-needs-two-classes', template, { target: target.name, classCount: order.length });
  }
  const labelByCode = new Int32Array(categories.length);
  for (const [label, code] of order.entries()) labelByCode[code] = label;
  return {
    kind: 'class' as const,
    table: { ...table, columns: [...table.columns, target] },
    target: target.name,
    values: new Float64Array(codes.length).map((_, row) => labelByCode[codes[row]]),
    classes: listClasses(),
    classCounts: order.map((code) => counts[code]),
    consequents: listClasses().map((value): Condition => ({ kind: 'equals', column: target.name, value })),
    notes,
  };
}

function labelNumbers(table: Table, target: string, notes: Note[]) {
  checkRowCount(getTotalWeight(table), target);
  const { column, mean, condition } = dichotomizeTarget(table, target, 'high').outcome;
  return { kind: 'numeric' as const, table, target, values: column.values, mean, consequents: [condition], notes };
}

/**
 * Returns the labelled rows of `data`, with their target as a number or a class. Of two classes, the second is
 * `positive`, by default the rarer one. Throws InputError if no model can be fitted to the target.
 */
export function labelTable(data: Table, options: TargetOptions): LabelledTable {
  const column = findNumericTarget(data, options.target, options);
  const numeric = column && dropMissingTargets(data, column);
  const labelled = numeric ? labelNumbers(numeric.table, column.name, numeric.notes) : labelClasses(data, options);
  const { table, target } = labelled;
  const { columns: attributes, notes } = excludeAmbiguousDates(table.columns.filter(({ name }) => name !== target));
  if (attributes.length === 0) {
    const template = 'The table has no usable column beside {target} to predict it from.';
    throw new InputError('no-attributes', template, { target });
  }
  return { ...labelled, attributes, notes: [...labelled.notes, ...notes] };
}
