import { publishNotes } from '../../core/diagnostics.js';
import type { RunOptions } from '../../core/run.js';
import { findTableColumn } from '../../coverage/bind-conditions.js';
import type { Table } from '../../data/dataset.js';
import { getWeightColumns, type TableModel } from '../../rules/model.js';
import type { PredictionOptions } from '../options.js';
import {
  type Contribution,
  createLazyRows,
  getCell,
  type ModelPrediction,
  type ModelPredictions,
  resolveKeepColumns,
} from '../predictions.js';
import { computeTableMetrics, readLabels } from './evaluate-table.js';
import { applySoftmax, findMaxIndex } from './probabilities.js';
import { createRowScorer, toClassScores } from './row-scorer.js';

/** Removes the rounding error of a sum of short decimals. */
const SIGNIFICANT_DIGITS = 14;

/** Returns what each rule of `model` adds to the scores of a row that meets it. */
function listContributions(model: TableModel): Contribution[] {
  const columns = getWeightColumns(model);
  const classes = model.info.model.kind === 'class' ? model.info.model.classes : [];
  return Array.from(model, (rule, index) => {
    if (columns.length === 1) return { rule, weight: columns[0][index] };
    const entries = classes.map((name, score) => [name, columns[score][index]] as const);
    const weights = Object.fromEntries(entries.filter(([, weight]) => weight !== 0));
    return { rule, weight: Math.max(...entries.map(([, weight]) => weight)), weights };
  });
}

/** Predicts the class, with the probability of each, or the number of every row of `table`. */
export async function predictTable(
  model: TableModel,
  table: Table,
  options: PredictionOptions & RunOptions,
): Promise<ModelPredictions> {
  const { target, model: info } = model.info;
  const idColumns = table.ids ?? info.idColumns.flatMap((name) => findTableColumn(table, name) ?? []);
  const keepColumns = [...idColumns, ...resolveKeepColumns(table, options)].filter(
    (column, index, columns) => columns.findIndex(({ name }) => name === column.name) === index,
  );
  const scorer = await createRowScorer(model, table, options);
  const labels = readLabels(model, table);
  const evaluation = labels && computeTableMetrics(model, scorer, labels, table.weights);
  const contributions = listContributions(model);
  let undecided = 0;
  for (let row = 0; row < table.size; row++) if (scorer.listRules(row).length === 0) undecided++;

  const predictRow = (row: number): ModelPrediction => {
    const ruleIndexes = scorer.listRules(row);
    const scores = scorer.sumScores(ruleIndexes);
    const label = labels?.values[row] ?? Number.NaN;
    const kept = keepColumns.map((column) => getCell(column, row));
    const rules = ruleIndexes.map((rule) => contributions[rule]);
    if (info.kind === 'numeric') {
      const prediction = Number(scores[0].toPrecision(SIGNIFICANT_DIGITS));
      return { row: row + 1, kept, prediction, actual: Number.isNaN(label) ? null : label, rules };
    }
    const classScores = toClassScores(scores);
    const prediction = info.classes[findMaxIndex(classScores)];
    applySoftmax(classScores);
    const probabilities = Object.fromEntries(info.classes.map((name, index) => [name, classScores[index]]));
    return { row: row + 1, kept, prediction, probabilities, actual: labels?.classes[label] ?? null, rules };
  };
  return {
    kind: 'scores',
    target,
    classes: info.kind === 'class' ? info.classes : undefined,
    keptColumns: keepColumns.map(({ name }) => name),
    undecided,
    metrics: evaluation?.metrics,
    ...publishNotes([...scorer.notes, ...(evaluation?.notes ?? [])]),
    ...createLazyRows(table.size, predictRow),
  };
}
