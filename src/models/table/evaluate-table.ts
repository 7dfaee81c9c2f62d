import { createDiagnostic, type Note } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { parseNumber } from '../../core/parse-number.js';
import type { RunOptions } from '../../core/run.js';
import { compareText } from '../../core/text.js';
import { gatherValues, listIndexes } from '../../core/typed-arrays.js';
import { findTableColumn } from '../../coverage/bind-conditions.js';
import { countRules } from '../../coverage/count-rules.js';
import type { Column, Table } from '../../data/dataset.js';
import { gatherWeights, type Weights } from '../../data/weights.js';
import type { TableModel } from '../../rules/model.js';
import type { ClassMetrics, NumericMetrics } from '../../rules/model-info.js';
import { RuleSet } from '../../rules/rule-set.js';
import { getCell } from '../predictions.js';
import { computeClassMetrics, computeNumericMetrics } from './metrics.js';
import { createRowScorer, describeEdits, type RowScorer, toClassScores } from './row-scorer.js';

/** The target of each row of a table. */
export interface Labels {
  /** The number, or an index into `classes`. NaN where it is missing. */
  values: Float64Array;
  /** The model's classes, then those that only the table has. Empty for a number. */
  classes: string[];
}

/** Beyond this many, the column cannot be the model's target, and its confusion matrix would be too large. */
const MAX_UNKNOWN_CLASS_COUNT = 100;

/** Text, such as a placeholder for a value that is not known yet, counts as missing. */
function readNumbers(column: Column): Float64Array {
  if (column.kind === 'numeric') return column.values;
  const numbers = column.categories.map((text) => parseNumber(text, '.'));
  return Float64Array.from(column.codes, (code) => numbers[code] ?? Number.NaN);
}

function readClasses(column: Column, rowCount: number, modelClasses: readonly string[]): Labels {
  const cells = Array.from({ length: rowCount }, (_, row) => getCell(column, row));
  // A column that is read as numbers has lost its spelling: 1 may be the class "1.0".
  const findClass = (cell: string | number): number =>
    modelClasses.findIndex((name) => (typeof cell === 'number' ? parseNumber(name, '.') : name) === cell);
  const distinctCells = [...new Set(cells)].filter((cell) => cell !== null);
  const unknownClasses = distinctCells
    .filter((cell) => findClass(cell) < 0)
    .map(String)
    .sort(compareText);
  if (unknownClasses.length > MAX_UNKNOWN_CLASS_COUNT) {
    throw new InputError('too-many-unknown-classes', 'The model has none of these values of {column}: {names}.', {
      column: column.name,
      names: unknownClasses,
    });
  }
  const classes = [...modelClasses, ...unknownClasses];
  const labelByCell = new Map<string | number | null, number>(
    distinctCells.map((cell) => [cell, findClass(cell) < 0 ? classes.indexOf(String(cell)) : findClass(cell)]),
  );
  return { classes, values: Float64Array.from(cells, (cell) => labelByCell.get(cell) ?? Number.NaN) };
}

/** Returns the labels of `table`, or undefined if it lacks the target of `model`. */
export function readLabels({ info: { model, target } }: TableModel, table: Table): Labels | undefined {
  const column = findTableColumn(table, target);
  if (!column) return undefined;
  return model.kind === 'class'
    ? readClasses(column, table.size, model.classes)
    : { values: readNumbers(column), classes: [] };
}

/** Returns the figures of `model` on the labelled rows, with caveats. Undefined if no row is labelled. */
export function computeTableMetrics(
  { info: { model } }: TableModel,
  { listRules, sumScores }: RowScorer,
  { values, classes }: Labels,
  rowWeights: Weights,
): { metrics: ClassMetrics | NumericMetrics; notes: Note[] } | undefined {
  const rows = listIndexes(values.length).filter((row) => !Number.isNaN(values[row]) && rowWeights?.[row] !== 0);
  if (rows.length === 0) return undefined;
  const [actual, weights] = [gatherValues(values, rows), gatherWeights(rowWeights, rows)];
  const getScores = (index: number) => sumScores(listRules(rows[index]));
  if (model.kind === 'numeric') {
    const baseline = Float64Array.of(model.mean);
    return {
      metrics: computeNumericMetrics({ actual, weights, getScores, getBaselineScores: () => baseline }),
      notes: [],
    };
  }
  const baseline = Float64Array.from(model.classCounts, Math.log);
  const scoredRows = {
    actual,
    weights,
    getScores: (index: number) => toClassScores(getScores(index)),
    getBaselineScores: () => baseline.slice(),
  };
  const names = classes.slice(model.classes.length);
  const template = 'The model lacks the classes {names}, so their rows count as errors.';
  return {
    metrics: computeClassMetrics(scoredRows, classes),
    notes: names.length > 0 ? [createDiagnostic('unknown-classes', template, { names })] : [],
  };
}

/** Returns the figures of `model` on `table`. Throws InputError if no row has a value of its target. */
export async function evaluateTableModel(model: TableModel, table: Table, runOptions: RunOptions) {
  const scorer = await createRowScorer(model, table, runOptions);
  const labels = readLabels(model, table);
  const result = labels && computeTableMetrics(model, scorer, labels, table.weights);
  if (result) return { metrics: result.metrics, notes: [...describeEdits(model), ...result.notes] };
  const template = 'No row has a value of {target}, which the model predicts, so there is nothing to compare it with.';
  throw new InputError('missing-labels', template, { target: model.info.target });
}

/** Returns `model` with the counts of its rules in `table`, whose rows are all labelled. */
export async function recountModel(model: TableModel, table: Table, runOptions: RunOptions): Promise<TableModel> {
  const { rules } = await countRules(model, table, runOptions);
  return new RuleSet({ ...rules, extras: { ...model.extras, ...rules.extras } }) as TableModel;
}
