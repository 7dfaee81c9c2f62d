import { pickOptions } from '../core/options.js';
import type { Dataset } from '../data/dataset.js';
import { findNumericTarget } from '../data/numeric-target.js';
import { getTotalWeight } from '../data/weights.js';
import { findTopRulesByValues } from '../rules/ranking.js';
import type { RuleSet } from '../rules/rule-set.js';
import type { SummarySettings } from '../summary/settings.js';
import { dropUnlabelledRows, type HoldoutSplit, splitRows } from '../validation/holdout-split.js';
import type { SearchSettings } from './find-rules.js';
import { associationSearchSpecs, prepareTransactions, resolveTargetName } from './mine.js';
import { addMinThresholds, resolveSummarySettings, type StageSettings } from './settings.js';
import { addStepResults, resolveValueSettings } from './steps.js';
import { findSubgroups, resolveTargetProblem } from './target-search.js';

/** Returns the training and held-out parts of `data`, if `stages` has a holdout. */
export function splitData(data: Dataset, search: SearchSettings, { holdout }: StageSettings): HoldoutSplit | undefined {
  if (!holdout) return undefined;
  const target = resolveTargetName(data, search.target);
  // With `bins`, the rules are association rules, whose target is always a class.
  const isNumeric =
    data.kind === 'table' &&
    target !== undefined &&
    search.bins === undefined &&
    findNumericTarget(data, target, search);
  const rows = isNumeric ? resolveTargetProblem(data, search).table : data;
  return splitRows(rows, holdout.fraction, isNumeric ? undefined : target, holdout.seed);
}

/** Returns the rows that a search may read: all of `data`, or the training part of the holdout of `stages`. */
export const getTrainingData = (data: Dataset, search: SearchSettings, stages: StageSettings): Dataset =>
  splitData(data, search, stages)?.training ?? data;

/** For a target, the rules are subgroups, unless `bins` or `negate` asks for association rules. */
async function findSummaryRules(
  trainingData: Dataset,
  search: SearchSettings,
  stages: StageSettings,
  value: SummarySettings['value'],
): Promise<RuleSet> {
  const { target, bins, negate, minConfidence, oneSided = false } = search;
  const { itemFilters } = stages.selection;
  const selection = addMinThresholds(stages.selection, { minConfidence }, getTotalWeight(trainingData));
  const settings = await resolveSummarySettings(selection, stages.validation);
  if (target !== undefined && bins === undefined && negate === undefined) {
    const constraints = { ...search, ...itemFilters };
    const problem = resolveTargetProblem(trainingData, search);
    return findSubgroups(problem, constraints, { ...settings, oneSided, purpose: 'summary' }, stages.run);
  }
  const constraints = {
    ...pickOptions(search, associationSearchSpecs),
    ...itemFilters,
    target: resolveTargetName(trainingData, target),
  };
  const { transactions } = await prepareTransactions(trainingData, constraints);
  const { summarizeAssociations } = await import('../summary/association-summary.js');
  const labelledData = dropUnlabelledRows(trainingData, constraints.target).data;
  return summarizeAssociations(labelledData, transactions, constraints, { ...settings, value }, stages.run);
}

/** Returns at most ten validated rules of `data`, from a search of their own within the user's thresholds and constraints. */
export async function summarizeData(data: Dataset, search: SearchSettings, stages: StageSettings): Promise<RuleSet> {
  const trainingData = getTrainingData(data, search, stages);
  const value = await resolveValueSettings(stages.selection, data);
  const rules = await addStepResults(
    await findSummaryRules(trainingData, search, stages, value),
    trainingData,
    stages.run,
  );
  if (!value) return rules;
  const accepted = rules.filter((rule) => value.accepts(rules.extras.value[rule]));
  return value.ranks ? accepted.take(findTopRulesByValues(accepted, accepted.extras.value, accepted.size)) : accepted;
}
