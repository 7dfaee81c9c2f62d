import { createDiagnostic, type Diagnostic, type Note, publishNotes } from '../core/diagnostics.js';
import { InputError } from '../core/errors.js';
import { validateOptions } from '../core/options.js';
import { countRules } from '../coverage/count-rules.js';
import { getNumericTargetColumn } from '../coverage/target-means.js';
import type { Dataset } from '../data/dataset.js';
import { dropMissingTargets } from '../data/numeric-target.js';
import { describeReading } from '../data/reading.js';
import { toTransactions } from '../data/to-transactions.js';
import { getTotalWeight } from '../data/weights.js';
import { type ShapeOptions, shapeSpecs } from '../io/inference/shape-options.js';
import type { DataInput } from '../io/inference/to-dataset.js';
import { evaluateModel } from '../models/evaluate-model.js';
import { compactRules } from '../rules/compact.js';
import { computeScoreExtras, pickEstimates } from '../rules/extras.js';
import { inferTarget } from '../rules/match-conditions.js';
import { isModel, pickWeights } from '../rules/model.js';
import { RuleSet } from '../rules/rule-set.js';
import { getRankingMeasure, type PruningOptions } from '../selection/options.js';
import { runSelection } from '../selection/pipeline.js';
import { dropUnlabelledRows } from '../validation/holdout-split.js';
import type { Lazy } from './input.js';
import { loadDataForRules } from './predict.js';
import { loadRules, type SelectOptions, selectSpecs } from './select.js';
import { addMinThresholds, resolveStages } from './settings.js';
import { addStepResults } from './steps.js';

export interface EvaluateOptions extends ShapeOptions, SelectOptions {}

export const evaluateSpecs = { ...shapeSpecs, ...selectSpecs };

function haveSameCounts(a: RuleSet, b: RuleSet): boolean {
  return a.n === b.n && a.nab.every((nab, rule) => nab === b.nab[rule] && a.na(rule) === b.na(rule));
}

/** Counts the items that a miner of `data` could have used, and those of `rules` that `data` may lack. */
function countSearchItems(rules: RuleSet, data: Dataset): number {
  const dataItemCount = (data.kind === 'transactions' ? data : toTransactions(data, {}).transactions).conditions.length;
  return Math.max(dataItemCount, compactRules(rules).sides.conditions.length);
}

/** Supplies `searchItems` if the test needs a search space that association rules from another tool do not record. */
function resolveSearchItems(pruning: PruningOptions, rules: RuleSet, data: Dataset): PruningOptions {
  const { alpha, correction = 'search-space', searchItems } = pruning;
  const { kind, logSearchSpace } = rules.info;
  const isNeeded = alpha !== undefined && correction === 'search-space' && kind === 'association' && !logSearchSpace;
  return isNeeded ? { ...pruning, searchItems: searchItems ?? countSearchItems(rules, data) } : pruning;
}

/**
 * Returns the notes on what the significance test assumes. A rule file cannot show that a row is new without revealing
 * the mined rows, so the default correction is the one that is valid for any overlap.
 */
function describeTestAssumptions({ alpha, correction }: PruningOptions, isTrainingData: boolean): Diagnostic[] {
  if (alpha === undefined || correction === 'search-space') return [];
  if (correction !== undefined) {
    const template = 'The test is sound only if the rules were not mined on any of these rows.';
    return [createDiagnostic('test-assumes-new-data', template)];
  }
  const template =
    'The test allows for rows on which the rules were mined. If there are none here, {@correction=holm} has more power.';
  return isTrainingData ? [] : [createDiagnostic('test-allows-overlap', template)];
}

/** Returns the rows of `data` that have a value for the target of `rules`. */
function selectLabelledRows(data: Dataset, rules: RuleSet): { data: Dataset; notes: Note[] } {
  if (!rules.info.numericTarget || data.kind !== 'table') return dropUnlabelledRows(data, inferTarget(rules));
  const { table, notes } = dropMissingTargets(data, getNumericTargetColumn(data, rules.info.target));
  return { data: table, notes };
}

/**
 * Recounts rules on other data. The result has the new counts, and the old ones in `extras` as `trainingNab`,
 * `trainingConfidence`, `trainingMean` and so on. Expected values are kept. Selection options apply to the new counts.
 * For a model, `info.metrics` has its figures on the data, beside those of its baseline.
 */
export async function evaluate(
  ruleInput: Lazy<RuleSet | Dataset>,
  input: Lazy<DataInput>,
  options: EvaluateOptions = {},
): Promise<RuleSet> {
  const validatedOptions = validateOptions(options, evaluateSpecs);
  const { reading, selection, run: runOptions } = await resolveStages(validatedOptions);
  const rules = await loadRules(ruleInput);
  const loadedData = await loadDataForRules(rules, input, reading);
  const evaluation = isModel(rules) ? await evaluateModel(rules, loadedData, runOptions) : undefined;
  const { data, notes } = selectLabelledRows(loadedData, rules);
  notes.push(...(evaluation?.notes ?? []));
  if (data.size === 0) {
    throw new InputError(
      'no-rows-to-count',
      'There are no rows to count the rules on. Check the data and its options.',
    );
  }
  const recount = await countRules(rules, data, runOptions);
  const sizes = { ruleCount: rules.size, rowCount: getTotalWeight(data) };
  notes.push(...recount.notes, createDiagnostic('counted-rules', 'Counted {ruleCount|rule} on {rowCount|row}.', sizes));

  const isTrainingData = haveSameCounts(rules, recount.rules);
  if (isTrainingData && rules.size > 0) {
    const template = 'Every count is as before, so this is the data that the rules came from.';
    notes.push(createDiagnostic('same-training-data', template));
  }
  const pruning = resolveSearchItems(selection.pruning ?? {}, rules, data);
  notes.push(...describeTestAssumptions(pruning, isTrainingData));
  const { kind, complete, target, numericTarget, attributes, logSearchSpace } = recount.rules.info;
  const evaluated = new RuleSet({
    ...recount.rules,
    extras: {
      ...pickWeights(rules),
      ...recount.rules.extras,
      ...pickEstimates(rules),
      ...computeScoreExtras('training', rules, getRankingMeasure(selection.ranking?.by)),
    },
    info: {
      kind,
      complete,
      target,
      ...(numericTarget && { numericTarget }),
      ...(evaluation && { model: rules.info.model, metrics: evaluation.metrics }),
      attributes,
      logSearchSpace,
      load: loadedData.load,
      ...publishNotes(notes),
    },
  });
  const settings = addMinThresholds({ ...selection, pruning }, validatedOptions, evaluated.n);
  // The record must cover the rows without a target too, which the SQL export excludes.
  const recorded = (await addStepResults(evaluated, data, runOptions)).mergeInfo({
    reading: describeReading(loadedData),
  });
  return runSelection(recorded, settings, runOptions, { data });
}
