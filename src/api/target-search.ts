import type { Note } from '../core/diagnostics.js';
import { InputError, UsageError } from '../core/errors.js';
import { checkApplicability } from '../core/options.js';
import type { RunOptions } from '../core/run.js';
import { addTargetMeans } from '../coverage/target-means.js';
import { conditionText } from '../data/condition.js';
import type { Dataset, Table } from '../data/dataset.js';
import { excludeUniqueDates } from '../data/dates.js';
import {
  type Direction,
  dichotomizeTarget,
  dropMissingTargets,
  findNumericTarget,
  type NumericOutcome,
} from '../data/numeric-target.js';
import { findTargetName } from '../data/target.js';
import type { ClassOptions } from '../mining/class-options.js';
import type { IntervalSettings } from '../mining/intervals/search-request.js';
import type { SubgroupOptions } from '../mining/subgroups/options.js';
import { RuleSet } from '../rules/rule-set.js';
import { itemFilterSpecs } from '../selection/options.js';
import type { SubgroupSettings } from '../summary/subgroup-summary.js';
import { dropUnlabelledRows } from '../validation/holdout-split.js';
import { minThresholdSpecs } from './settings.js';

/** A table and its target column. For a numeric target, the rows without a value are already excluded. */
export interface TargetProblem {
  table: Table;
  target: string;
  /** Set for a numeric target. */
  direction?: Direction;
  notes: Note[];
}

/** Checks that `data` is a table with the column `options.target`, and decides whether that is a class or a number. */
export function resolveTargetProblem(data: Dataset, options: ClassOptions & SubgroupOptions): TargetProblem {
  const { target, direction = 'high' } = options;
  if (data.kind !== 'table') {
    const template = 'Interval rules need a table with a header, and this data holds baskets. Give {@shape=table}.';
    throw new InputError('expected-table', template);
  }
  if (target === undefined) {
    throw new UsageError('missing-target', 'Name the column to explain with {@target}. The columns are {columns:40}.', {
      columns: data.columns.map(({ name }) => name),
    });
  }
  const targetName = findTargetName(data, target);
  const column = findNumericTarget(data, targetName, options);
  if (!column) return { table: data, target: targetName, notes: [] };
  checkApplicability(options, { ...minThresholdSpecs, ...itemFilterSpecs }, 'numericTarget');
  return { ...dropMissingTargets(data, column), target: column.name, direction };
}

/** Runs `search`, which needs classes. For a numeric target, its one class is the rows beyond the mean. */
async function searchAsClasses(
  { table, target, direction, notes }: TargetProblem,
  settings: IntervalSettings,
  search: (table: Table, settings: IntervalSettings, outcome?: NumericOutcome) => Promise<RuleSet>,
): Promise<RuleSet> {
  if (!direction) return search(table, settings);
  const { table: classTable, outcome } = dichotomizeTarget(table, target, direction);
  const rules = await search(classTable, { ...settings, positive: conditionText(outcome.condition) }, outcome);
  const conditions = rules.sides.conditions.map((condition) =>
    condition.kind === 'equals' && condition.column === target ? outcome.condition : condition,
  );
  return new RuleSet({ ...rules, sides: { ...rules.sides, conditions } }).mergeInfo({
    numericTarget: { direction, mean: outcome.mean },
    notes,
  });
}

/** The miner knows no means, so a selection that depends on them must wait until all rules are listed. */
async function omitMeanSelection(settings: IntervalSettings): Promise<IntervalSettings> {
  const { parseThresholds } = await import('../selection/thresholds.js');
  const usesMeans = settings.nonRedundant || parseThresholds(settings.where).some(({ subject }) => subject === 'mean');
  return usesMeans ? { ...settings, where: undefined, nonRedundant: undefined, top: undefined } : settings;
}

/** Lists the relevant interval rules of `problem` exactly. Without thresholds or `top`, it chooses thresholds. */
export async function listIntervalRules(problem: TargetProblem, settings: IntervalSettings): Promise<RuleSet> {
  const { mineIntervalRules } = await import('../mining/intervals/mine-rules.js');
  const { columns, notes } = excludeUniqueDates(problem.table.columns);
  const listed = { ...problem, table: { ...problem.table, columns } };
  const searchSettings = problem.direction ? await omitMeanSelection(settings) : settings;
  const rules = await searchAsClasses(listed, searchSettings, (table, classSettings) =>
    mineIntervalRules(table, problem.target, classSettings),
  );
  return addTargetMeans(rules.mergeInfo({ notes }), problem.table, settings);
}

/** Finds a few validated subgroups for each class of `problem`, or for its numeric target. */
export async function findSubgroups(
  problem: TargetProblem,
  constraints: IntervalSettings,
  settings: Omit<SubgroupSettings, 'ids' | 'numericOutcome'>,
  runOptions: RunOptions,
): Promise<RuleSet> {
  const [{ createSearchRequest }, { summarizeSubgroups }] = await Promise.all([
    import('../mining/intervals/search-request.js'),
    import('../summary/subgroup-summary.js'),
  ]);
  return searchAsClasses(problem, constraints, (table, classSettings, numericOutcome) => {
    const ids = table.ids && (dropUnlabelledRows(table, problem.target).data as Table).ids;
    const request = createSearchRequest(table, problem.target, classSettings);
    return summarizeSubgroups(request, { ...settings, ids, numericOutcome }, runOptions);
  });
}
