import { createDiagnostic, publishNotes } from '../core/diagnostics.js';
import { checkConstraints, checkSupport, pickOptions } from '../core/options.js';
import { seedSpecs } from '../core/random.js';
import { runSpecs } from '../core/run.js';
import type { Dataset } from '../data/dataset.js';
import { findNumericTarget } from '../data/numeric-target.js';
import { shapeSpecs } from '../io/inference/shape-options.js';
import { type AssociationOptions, associationSpecs } from '../mining/association/options.js';
import type { ClassOptions } from '../mining/class-options.js';
import { type IntervalOptions, intervalSpecs } from '../mining/intervals/options.js';
import { type SubgroupOptions, subgroupSpecs } from '../mining/subgroups/options.js';
import { RuleSet } from '../rules/rule-set.js';
import { itemFilterSpecs } from '../selection/options.js';
import { intervalsSpecGroups, intervalsSpecs, searchIntervalRules } from './intervals.js';
import {
  associationSearchSpecs,
  type MineOptions,
  mineSpecs,
  resolveTargetName,
  searchAssociationRules,
} from './mine.js';
import { addMinThresholds, minThresholdSpecs, postSearchSpecs, type StageSettings } from './settings.js';

/** For interval rules, `minSupport` and `minCount` refer to the rule's class. Otherwise they refer to all rows. */
export interface FindOptions extends MineOptions, IntervalOptions, SubgroupOptions {}

/** The options of both miners, and `holdout`, which applies only if one of them runs. */
export type SearchSettings = AssociationOptions &
  ClassOptions &
  IntervalOptions &
  SubgroupOptions &
  Pick<FindOptions, 'holdout'>;

const { minSupport: _minSupport, minCount: _minCount, maxRules: _maxRules, ...intervalOnlySpecs } = intervalSpecs;

/** The options that determine the rules of a study, by heading. */
export const findSpecGroups = {
  Mining: {
    ...associationSearchSpecs,
    // The constraints of these two hold for association rules only, so `findRules` checks them.
    minSupport: { ...associationSpecs.minSupport, conflictsWith: [] },
    maxLength: itemFilterSpecs.maxLength,
  },
  'Interval rules': { ...subgroupSpecs, ...intervalOnlySpecs },
  Selection: { ...postSearchSpecs, ...seedSpecs },
};

export const searchSpecs = {
  ...findSpecGroups.Mining,
  ...findSpecGroups['Interval rules'],
  holdout: postSearchSpecs.holdout,
};
export const findSpecs = { ...shapeSpecs, ...searchSpecs, ...findSpecGroups.Selection, ...runSpecs };

/** Returns the numeric columns that call for interval rules: none without `target`, or with `bins`. */
function listNumericColumns(data: Dataset, search: SearchSettings): string[] {
  const target = resolveTargetName(data, search.target);
  if (data.kind !== 'table' || target === undefined || search.bins !== undefined) return [];
  const isTargetNumeric = findNumericTarget(data, target, search) !== undefined;
  return data.columns
    .filter(({ kind, name }) => kind === 'numeric' && (isTargetNumeric || name !== target))
    .map(({ name }) => name);
}

/** Filters existing rules, mines interval rules for a target with numeric attributes, or else mines association rules. */
export async function findRules(
  input: Dataset | RuleSet,
  search: SearchSettings,
  stages: StageSettings,
): Promise<RuleSet> {
  if (input.kind === 'rules') {
    checkSupport(search, searchSpecs, { ...minThresholdSpecs, ...itemFilterSpecs }, 'minedRules');
    checkConstraints(search, minThresholdSpecs);
    const selection = addMinThresholds(stages.selection, search, input.n);
    if (Object.values(selection).every((stage) => stage === undefined)) return input;
    return (await import('../selection/pipeline.js')).runSelection(input, selection, stages.run);
  }
  const columns = listNumericColumns(input, search);
  if (columns.length === 0) {
    checkSupport(search, searchSpecs, { ...mineSpecs, targetType: subgroupSpecs.targetType }, 'associationRules');
    checkConstraints(search, associationSearchSpecs);
    return searchAssociationRules(input, pickOptions(search, associationSearchSpecs), stages);
  }
  checkSupport(search, searchSpecs, intervalsSpecs, 'intervalRules');
  const rules = await searchIntervalRules(input, pickOptions(search, intervalsSpecGroups.Mining), stages);
  const note = rules.info.numericTarget
    ? createDiagnostic(
        'chose-interval-rules',
        'Used interval rules, because the target {columns} is numeric. {@targetType=class} takes its values as classes.',
        { columns: [rules.info.target ?? ''] },
      )
    : createDiagnostic(
        'chose-interval-rules',
        'Used interval rules, because there are numeric columns ({columns:3}). {@bins} discretises them instead.',
        { columns },
      );
  return new RuleSet({ ...rules, info: { ...rules.info, ...publishNotes([note, ...rules.info.diagnostics]) } });
}
