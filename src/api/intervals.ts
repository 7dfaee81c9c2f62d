import { checkApplicability, checkConstraints, pickOptions, validateOptions } from '../core/options.js';
import { type RunOptions, runSpecs } from '../core/run.js';
import type { Dataset, Table } from '../data/dataset.js';
import { getTotalWeight } from '../data/weights.js';
import { type ShapeOptions, shapeSpecs } from '../io/inference/shape-options.js';
import type { DataInput } from '../io/inference/to-dataset.js';
import { type ClassOptions, classSpecs } from '../mining/class-options.js';
import { type IntervalOptions, intervalSpecs } from '../mining/intervals/options.js';
import { type SubgroupOptions, subgroupSpecs } from '../mining/subgroups/options.js';
import type { RuleSet } from '../rules/rule-set.js';
import { type ItemFilterOptions, itemFilterSpecs, type SelectionOptions } from '../selection/options.js';
import type { SelectionSettings } from '../selection/pipeline.js';
import { type ValidationOptions, validationSpecs } from '../validation/options.js';
import { type Lazy, loadDataset } from './input.js';
import { runSearch } from './search.js';
import {
  addMinThresholds,
  type HoldoutOptions,
  type MinThresholdOptions,
  minThresholdSpecs,
  postSearchSpecs,
  resolveStages,
  resolveSummarySettings,
  type StageSettings,
} from './settings.js';
import { findSubgroups, listIntervalRules, resolveTargetProblem } from './target-search.js';

type IntervalSearchSettings = ClassOptions &
  SubgroupOptions &
  IntervalOptions &
  Pick<MinThresholdOptions, 'minConfidence'>;

export interface IntervalsOptions
  extends ShapeOptions,
    IntervalSearchSettings,
    Omit<ItemFilterOptions, 'maxConsequent'>,
    SelectionOptions,
    HoldoutOptions,
    ValidationOptions,
    RunOptions {}

// The consequent of a class rule is always one condition.
const { maxConsequent: _, ...constraintSpecs } = itemFilterSpecs;

export const intervalsSpecGroups = {
  Mining: { ...classSpecs, ...subgroupSpecs, ...intervalSpecs, minConfidence: minThresholdSpecs.minConfidence },
  Constraints: constraintSpecs,
  Selection: { ...postSearchSpecs, ...validationSpecs },
};

export const intervalsSpecs = {
  ...shapeSpecs,
  ...intervalsSpecGroups.Mining,
  ...constraintSpecs,
  ...intervalsSpecGroups.Selection,
  ...runSpecs,
};

/** Whether `search` or `selection` asks for an exact listing, of which the default subgroups are no part. */
function requestsListing(
  search: IntervalSearchSettings,
  { itemFilters, pruning, cover, ranking }: SelectionSettings,
): boolean {
  const { minSupport, minCount, maxFpRate, maxFpCount, countClosed } = search;
  const limits = [minSupport, minCount, maxFpRate, maxFpCount, itemFilters?.minLength, itemFilters?.minAntecedent];
  return (
    limits.some((limit) => limit !== undefined) ||
    Boolean(countClosed || cover || ranking || pruning?.where || pruning?.nonRedundant)
  );
}

/** Runs the exact interval miner, or with `findsSubgroups` the subgroup search, and the stages after it. */
export function searchIntervalRules(
  data: Dataset,
  settings: IntervalSearchSettings,
  stages: StageSettings,
  findsSubgroups = false,
): Promise<RuleSet> {
  const { minConfidence, oneSided = false, ...search } = settings;
  const problem = resolveTargetProblem(data, settings);
  const selection = addMinThresholds(stages.selection, { minConfidence }, getTotalWeight(data));
  const classTarget = problem.direction ? undefined : problem.target;
  return runSearch(problem.table, classTarget, { ...stages, selection }, async (trainingData, constraints) => {
    const training = { ...problem, table: trainingData as Table };
    if (!findsSubgroups) return listIntervalRules(training, { ...search, ...constraints });
    const summarySettings = await resolveSummarySettings(selection, stages.validation);
    return findSubgroups(
      training,
      { ...search, ...constraints },
      { ...summarySettings, oneSided, purpose: 'list' },
      stages.run,
    );
  });
}

/** Finds rules as `intervals` does, and also returns the data that it read. */
export async function runIntervals(
  input: Lazy<DataInput>,
  options: IntervalsOptions,
): Promise<{ rules: RuleSet; data: Dataset }> {
  const validatedOptions = validateOptions(options, intervalsSpecs);
  const stages = await resolveStages(validatedOptions);
  const search = pickOptions(validatedOptions, intervalsSpecGroups.Mining);
  const isListing = requestsListing(search, stages.selection);
  if (isListing) {
    checkApplicability(validatedOptions, intervalsSpecs, 'exactListing');
    checkConstraints(validatedOptions, postSearchSpecs);
  }
  const data = await loadDataset(input, stages.reading);
  return { rules: await searchIntervalRules(data, search, stages, !isListing), data };
}

/**
 * Finds rules for the classes of `target`, or for its high or low values. By default they are a few validated subgroups.
 * With a threshold they are all the relevant interval rules, and with `top` the best of those.
 */
export async function intervals(input: Lazy<DataInput>, options: IntervalsOptions = {}): Promise<RuleSet> {
  return (await runIntervals(input, options)).rules;
}
