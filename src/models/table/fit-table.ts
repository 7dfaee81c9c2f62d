import { createDiagnostic, type Note, publishNotes } from '../../core/diagnostics.js';
import type { RunOptions } from '../../core/run.js';
import type { Table } from '../../data/dataset.js';
import { getTotalWeight } from '../../data/weights.js';
import { createBinnedTable } from '../../mining/subgroups/binned-table.js';
import type { TableModel } from '../../rules/model.js';
import type { ClassModelInfo, NumericModelInfo } from '../../rules/model-info.js';
import { computeRowKeys, drawSample } from '../../validation/row-keys.js';
import { chooseSamplingRates } from '../../validation/sampling-rates.js';
import type { FitSettings } from '../fit-settings.js';
import { recountModel } from './evaluate-table.js';
import { computeClassMetrics, computeNumericMetrics, type ScoredRows } from './metrics.js';
import { selectEnsemble } from './model-selection.js';
import { createScorecard } from './scorecard.js';
import { type LabelledTable, labelTable, type TargetOptions } from './target.js';

/** The rules are fitted on a sample of about this many cells, within the limits on its rows. */
const SAMPLE_CELLS = 1_000_000;
const MIN_SAMPLE_ROWS = 10_000;
const MAX_SAMPLE_ROWS = 100_000;
/** The work budget overrides `MIN_SAMPLE_ROWS` in a wide table, down to `MIN_AFFORDABLE_ROWS`. */
const MAX_SAMPLE_CELLS = 4e6;
const MIN_AFFORDABLE_ROWS = 1000;
/** A numeric column has a bin for this many rows, but at least `MIN_BIN_COUNT` bins. Finer bounds only fit noise. */
const ROWS_PER_BIN = 24;
const MIN_BIN_COUNT = 24;
/** Each class adds as much work to a row as a column does. */
const countCellsPerRow = ({ attributes, consequents }: LabelledTable): number => attributes.length + consequents.length;

/** Returns the sampling rate of each class, or the one rate of a number. Small classes keep all their rows. */
function chooseClassRates(labelled: LabelledTable): number[] {
  const counts = labelled.kind === 'class' ? labelled.classCounts : [getTotalWeight(labelled.table)];
  const cellsPerRow = countCellsPerRow(labelled);
  const minRowCount = Math.min(MIN_SAMPLE_ROWS, Math.max(MIN_AFFORDABLE_ROWS, MAX_SAMPLE_CELLS / cellsPerRow));
  const maxRowCount = Math.max(minRowCount, Math.min(MAX_SAMPLE_ROWS, SAMPLE_CELLS / cellsPerRow));
  return chooseSamplingRates(counts, maxRowCount);
}

/** Returns the columns that identify a row: those of `id`, or else those that reading excluded as ids. */
function listIdColumns({ ids, load }: Table): string[] {
  if (ids) return ids.map(({ name }) => name);
  return (load?.diagnostics ?? []).flatMap((note) => {
    if (typeof note === 'string' || note.code !== 'columns-excluded') return [];
    const { reason, columns } = note.params as { reason: { literal: string }; columns: string[] };
    return reason.literal === 'ids' ? columns.toSorted() : [];
  });
}

function createFitNotes(settings: FitSettings, foldCount: number, sampleSize: number, rowCount: number): Note[] {
  const notes: Note[] = [];
  if (sampleSize < rowCount) {
    const template = 'The model was fitted on a seeded sample of {sampleSize|row}, and its rules counted on all rows.';
    notes.push(createDiagnostic('model-sampled', template, { sampleSize }));
  }
  if (settings.validate && foldCount === 0) {
    const template = 'All rows have the same {@id}, so none could be held out for validation.';
    notes.push(createDiagnostic('single-id', template));
  }
  return notes;
}

/** Fits a model of the column `options.target` of `data`, which holds classes or numbers. */
export async function fitTableModel(
  data: Table,
  options: TargetOptions,
  settings: FitSettings,
  runOptions: RunOptions,
): Promise<TableModel> {
  const labelled = labelTable(data, options);
  const { table, attributes, target, values } = labelled;
  const isNumeric = labelled.kind === 'numeric';
  const rates = chooseClassRates(labelled);
  const sample = drawSample(computeRowKeys(table, settings.seed), (row) => rates[isNumeric ? 0 : values[row]]);
  const sampleValues = Float64Array.from(sample.rows, (row) => values[row]);

  // A score of the table is `offsets[index] + unit * score` of the sample. A number is standardised, and the log-odds
  // of a class are corrected for its sampling rate.
  const offsets = isNumeric ? [labelled.mean] : rates.map((rate) => -Math.log(rate));
  const unit = isNumeric
    ? Math.sqrt(sampleValues.reduce((sum, value) => sum + (value - offsets[0]) ** 2, 0) / sampleValues.length)
    : 1;
  const toTableScores = (scores: Float64Array) => scores.map((score, index) => offsets[index] + unit * score);
  const outcomes = {
    values: isNumeric ? sampleValues.map((value) => (value - offsets[0]) / unit) : sampleValues,
    scoreCount: rates.length,
  };
  const maxBinCount = Math.max(MIN_BIN_COUNT, Math.floor(sample.rows.length / ROWS_PER_BIN));
  const binnedTable = await createBinnedTable(attributes, sample.rows, { maxBinCount }, runOptions);
  const problem = { sample, table: binnedTable, outcomes };
  const { ensemble, foldCount, heldOut } = await selectEnsemble(problem, settings, runOptions);

  // The rows below the lowest rate are a uniform sample, in which the classes have their true frequencies.
  const minRate = Math.min(...rates);
  const uniformRows = heldOut.filter(({ row }) => sample.keys[row] < minRate);
  const scoredRows: ScoredRows = {
    actual: Float64Array.from(uniformRows, ({ row }) => sampleValues[row]),
    getScores: (index) => toTableScores(uniformRows[index].scores),
    getBaselineScores: (index) => toTableScores(uniformRows[index].baselineScores),
  };
  const createValidation = <Metrics>(computeMetrics: (rows: ScoredRows) => Metrics) =>
    uniformRows.length > 0 && { validation: { folds: foldCount, metrics: computeMetrics(scoredRows) } };

  const scaled = {
    intercepts: toTableScores(ensemble.intercepts),
    terms: ensemble.terms.map((term) => ({ ...term, weights: term.weights.map((weight) => unit * weight) })),
  };
  const { builder, extras, intercepts } = createScorecard(scaled, binnedTable, labelled.consequents, unit);
  const common = { ruleCount: builder.size, intercepts, idColumns: listIdColumns(data) };
  const model: ClassModelInfo | NumericModelInfo = isNumeric
    ? { kind: 'numeric', mean: labelled.mean, ...common, ...createValidation(computeNumericMetrics) }
    : {
        kind: 'class',
        classes: labelled.classes,
        classCounts: labelled.classCounts,
        ...common,
        ...createValidation((rows) => computeClassMetrics(rows, labelled.classes)),
      };
  const notes = [...labelled.notes, ...createFitNotes(settings, foldCount, sample.rows.length, getTotalWeight(table))];
  const info = { kind: 'interval', complete: true, target, model, load: data.load, ...publishNotes(notes) } as const;
  const meanInfo = isNumeric && ({ numericTarget: { direction: 'high', mean: labelled.mean } } as const);
  return recountModel(
    builder.build(getTotalWeight(table), { ...info, ...meanInfo }, extras) as TableModel,
    table,
    runOptions,
  );
}
