import { UsageError } from '../core/errors.js';
import { pickOptions, validateOptions } from '../core/options.js';
import { pickRunOptions, type RunOptions, runSpecs } from '../core/run.js';
import type { Dataset } from '../data/dataset.js';
import { ALL_DATE_COLUMNS } from '../data/steps/options.js';
import { type ShapeOptions, shapeRequestSpecs, shapeSpecs } from '../io/inference/shape-options.js';
import type { DataInput } from '../io/inference/to-dataset.js';
import { evaluateModel } from '../models/evaluate-model.js';
import { type ModelOptions, modelSpecs } from '../models/fit-options.js';
import type { Model, TableModel } from '../rules/model.js';
import type { ModelInfo } from '../rules/model-info.js';
import { parseDateSplit, splitByDate } from '../validation/date-split.js';
import { resolveValidationSettings, type ValidationOptions, validationSpecs } from '../validation/options.js';
import { type Lazy, loadDataset } from './input.js';
import { addStepResults } from './steps.js';

export interface FitOptions extends ShapeOptions, ModelOptions, ValidationOptions, RunOptions {}

export const fitSpecGroups = { Model: modelSpecs, Validation: validationSpecs };

export const fitSpecs = { ...shapeSpecs, ...modelSpecs, ...validationSpecs, ...runSpecs };

/** Reading attributes an unknown name in `rowLabels` to `group`, which `fit` does not have. */
function rethrowReadingError(error: unknown): never {
  if (!(error instanceof UsageError) || Object(error.params.option).option !== 'group') throw error;
  throw new UsageError({ ...error, params: { ...error.params, option: { option: 'testAfter' } } });
}

async function fitModel(data: Dataset, options: FitOptions): Promise<Model> {
  const { target, targetType, positive, maxConditions } = options;
  const settings = { ...resolveValidationSettings(options), maxConditions };
  if (data.kind === 'transactions') {
    if (target !== undefined) {
      const template = '{@target} requires a table, but the data is baskets. Remove it to model the next item.';
      throw new UsageError('target-requires-table', template);
    }
    const { fitItemModel } = await import('../models/items/fit-items.js');
    return fitItemModel(data, settings, pickRunOptions(options));
  }
  if (target === undefined) {
    throw new UsageError(
      'missing-target',
      'Name the column to predict with {@target}, or give {@shape=basket} for baskets. The columns are {columns:40}.',
      { columns: data.columns.map(({ name }) => name) },
    );
  }
  const { fitTableModel } = await import('../models/table/fit-table.js');
  return fitTableModel(data, { target, targetType, positive }, settings, pickRunOptions(options));
}

/** Fits a model as `fit` does, and also returns the rows that it was fitted on. */
export async function runFit(input: Lazy<DataInput>, options: FitOptions): Promise<{ model: Model; data: Dataset }> {
  const validatedOptions = validateOptions(options, fitSpecs);
  const dateSplit = parseDateSplit(validatedOptions.testAfter ?? '');
  const dateColumn = dateSplit?.column ?? (validatedOptions.target === undefined ? ALL_DATE_COLUMNS : undefined);
  const rowLabels = dateSplit && dateColumn !== undefined ? [dateColumn] : undefined;
  const data = await loadDataset(input, { ...pickOptions(validatedOptions, shapeRequestSpecs), rowLabels }).catch(
    rethrowReadingError,
  );
  const fitWithSteps = async (rows: Dataset) =>
    (await addStepResults(await fitModel(rows, validatedOptions), rows, pickRunOptions(validatedOptions))) as Model;
  if (!dateSplit) return { model: await fitWithSteps(data), data };

  const { training, heldOut, notes } = splitByDate(data, dateSplit);
  const model = await fitWithSteps(training);
  const { metrics, notes: testNotes } = await evaluateModel(model, heldOut, pickRunOptions(validatedOptions));
  const info = { ...model.info.model, validation: { testAfter: dateSplit.date, metrics } } as ModelInfo;
  return { model: model.mergeInfo({ model: info, notes: [...notes, ...testNotes] }) as Model, data: training };
}

/**
 * Fits a weighted rule model of the class or number in `target` or, with no `target`, of the next item of a basket.
 * `info.model.validation` has its figures on held-out rows. `predict`, `evaluate` and `writeRules` take the result.
 */
export function fit(input: Lazy<DataInput>, options: FitOptions & { target: string }): Promise<TableModel>;
export function fit(input: Lazy<DataInput>, options?: FitOptions): Promise<Model>;
export async function fit(input: Lazy<DataInput>, options: FitOptions = {}): Promise<Model> {
  return (await runFit(input, options)).model;
}
