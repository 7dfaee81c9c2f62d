import { UsageError } from '../core/errors.js';
import { checkApplicability, pickOptions, validateOptions } from '../core/options.js';
import { pickRunOptions, type RunOptions } from '../core/run.js';
import { getConditionColumn } from '../data/condition.js';
import type { Dataset } from '../data/dataset.js';
import { findNameIndex, resolveName } from '../data/names.js';
import { groupTestedLabels } from '../data/reading.js';
import { applyReading, getImpliedOptions, type RuleRequirements } from '../io/inference/apply-reading.js';
import { type ShapeOptions, type ShapeRequest, shapeSpecs } from '../io/inference/shape-options.js';
import { type DataInput, hasNamedColumns, isRawData } from '../io/inference/to-dataset.js';
import { assertTable } from '../models/evaluate-model.js';
import { type PredictionOptions, predictionSpecs } from '../models/options.js';
import { predictClasses } from '../models/predict-classes.js';
import { predictItems } from '../models/predict-items.js';
import { predictMeans } from '../models/predict-means.js';
import type { ModelPredictions, Predictions } from '../models/predictions.js';
import { compactRules } from '../rules/compact.js';
import { getTestedColumn, inferTarget } from '../rules/match-conditions.js';
import { isTableModel, type TableModel } from '../rules/model.js';
import type { RuleSet } from '../rules/rule-set.js';
import { type Lazy, loadDataset } from './input.js';
import { loadRules } from './select.js';
import { dropAddedConsequents, selectPredictionSteps } from './steps.js';

export { formatContributions } from '../io/tabular/write-model-predictions.js';
export { encodePredictions } from '../io/tabular/write-predictions.js';
export { predictionSpecs };

export interface PredictOptions extends ShapeOptions, PredictionOptions, Omit<RunOptions, 'threads'> {}

export const predictSpecs = { ...shapeSpecs, ...predictionSpecs };

/** Whether Rulescope mined `rules` from a table. They are then applied to a table, even if it resembles baskets. */
function isMinedFromTable(rules: RuleSet): boolean {
  if (isTableModel(rules)) return true;
  const { conditions } = compactRules(rules).sides;
  const isNative = (rules.info.reading ?? rules.info.logSearchSpace ?? rules.info.target) !== undefined;
  return (
    isNative && conditions.length > 0 && conditions.every((condition) => getConditionColumn(condition) !== undefined)
  );
}

function listTestedColumns({ sides }: RuleSet): string[] {
  return [...new Set(sides.conditions.flatMap((condition) => getTestedColumn(condition) ?? []))];
}

function getRequirements(rules: RuleSet): RuleRequirements {
  const { reading, target, model } = rules.info;
  const labelsByColumn = groupTestedLabels(compactRules(rules).sides.conditions);
  if (target !== undefined) {
    const targetLabels = labelsByColumn.getOrInsert(target, new Set());
    for (const label of model && 'classes' in model ? model.classes : []) targetLabels.add(label);
  }
  return { reading, labelsByColumn };
}

/**
 * Loads the data to apply `rules` to, as their own data was read. Tested columns and `extraColumns` are kept, even if
 * empty or id-like.
 */
export async function loadDataForRules(
  rules: RuleSet,
  input: Lazy<DataInput>,
  reading: ShapeRequest,
  extraColumns: readonly string[] = [],
): Promise<Dataset> {
  const modelColumns = isTableModel(rules) ? [rules.info.target, ...rules.info.model.idColumns] : [];
  const isShapeInferred = typeof input === 'function' || (isRawData(input) && hasNamedColumns(input));
  const shape = reading.shape ?? (isShapeInferred && isMinedFromTable(rules) ? 'table' : undefined);
  const requirements = getRequirements(rules);
  const isUnread = typeof input === 'function' || isRawData(input);
  const data = await loadDataset(input, {
    recordedSteps: rules.info.steps,
    ...reading,
    ...(isUnread && getImpliedOptions(requirements, { ...reading, shape })),
    shape,
    retainedColumns: [...new Set([...listTestedColumns(rules), ...modelColumns, ...extraColumns])],
  });
  return applyReading(data, requirements, reading);
}

/**
 * Applies rules or a model: a class or a number for each row if they predict a column, and otherwise the next items for
 * each basket. A model of classes also gives their probabilities.
 */
export function predict(model: TableModel, input: Lazy<DataInput>, options?: PredictOptions): Promise<ModelPredictions>;
export function predict(
  rules: Lazy<RuleSet | Dataset>,
  input: Lazy<DataInput>,
  options?: PredictOptions,
): Promise<Predictions>;
export async function predict(
  ruleInput: Lazy<RuleSet | Dataset>,
  input: Lazy<DataInput>,
  options: PredictOptions = {},
): Promise<Predictions> {
  const validatedOptions = validateOptions(options, predictSpecs);
  const settings = { ...pickOptions(validatedOptions, predictionSpecs), ...pickRunOptions(validatedOptions) };
  const rules = await loadRules(ruleInput);
  if (rules.size === 0 && !rules.info.model) {
    throw new UsageError('no-rules-to-apply', 'There are no rules to apply. Mine them with lower thresholds.');
  }
  const recordedSteps =
    rules.info.steps && selectPredictionSteps(rules.info.steps, listTestedColumns(compactRules(rules)), rules.info);
  const reading = { ...pickOptions(validatedOptions, shapeSpecs), recordedSteps, keepsZeroWeights: true };
  const data = await loadDataForRules(rules, input, reading, settings.keep);
  if (isTableModel(rules)) {
    checkApplicability(settings, predictionSpecs, 'tableModel');
    if (settings.target !== undefined)
      findNameIndex([rules.info.target], settings.target, 'target', 'predicted column');
    assertTable(data);
    return (await import('../models/table/predict-table.js')).predictTable(rules, data, settings);
  }
  const defaultTarget = data.kind === 'table' ? inferTarget(rules) : rules.info.target;
  const target = settings.target === undefined ? defaultTarget : resolveName(listTestedColumns(rules), settings.target);
  if (target !== undefined) {
    checkApplicability(settings, predictionSpecs, 'classPrediction');
    const { numericTarget } = rules.info;
    if (numericTarget && target === rules.info.target)
      return predictMeans(rules, data, target, numericTarget, settings);
    return predictClasses(rules, data, target, settings);
  }
  if (data.kind === 'table') {
    const template =
      'The data was read as a table: name the column to predict with {@target}, or give {@shape=basket}.';
    throw new UsageError('missing-target', template);
  }
  checkApplicability(settings, predictionSpecs, 'itemPrediction');
  if (rules.info.model) checkApplicability(settings, predictionSpecs, 'itemModel');
  return predictItems(dropAddedConsequents(rules), data, settings);
}
