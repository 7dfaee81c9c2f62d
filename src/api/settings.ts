import { type Fraction, fractionToNumber } from '../core/fraction.js';
import { defineFractionOption, type OptionSpecs, pickOptions } from '../core/options.js';
import { type SeedOptions, seedSpecs } from '../core/random.js';
import { pickRunOptions, type RunOptions } from '../core/run.js';
import { type ShapeRequest, shapeRequestSpecs } from '../io/inference/shape-options.js';
import { resolveMinCount } from '../mining/association/min-count.js';
import { type AssociationOptions, associationSpecs } from '../mining/association/options.js';
import {
  type ItemFilterOptions,
  itemFilterSpecs,
  type SelectionOptions,
  selectionSpecs,
} from '../selection/options.js';
import type { SelectionSettings } from '../selection/pipeline.js';
import type { SummarySettings } from '../summary/settings.js';
import type { ValidationSettings } from '../validation/cross-validation.js';
import { resolveValidationSettings, type ValidationOptions } from '../validation/options.js';

export interface HoldoutOptions extends SeedOptions {
  /** Withholds this fraction of the rows from the search, then scores the rules on them. `alpha` tests on these rows. */
  holdout?: Fraction;
}

const holdoutSpec = defineFractionOption(
  'withhold this fraction of the rows from the search, and score the rules on them',
);

const holdoutSpecs: OptionSpecs<HoldoutOptions> = {
  holdout: {
    ...holdoutSpec,
    expects: 'above 0 and below 1, such as 0.3 or 30%',
    parse(value) {
      const fraction = holdoutSpec.parse(value);
      return fraction !== undefined && fractionToNumber(fraction) % 1 > 0 ? fraction : undefined;
    },
  },
  seed: { ...seedSpecs.seed, requires: 'holdout' },
};

/** The thresholds of mining, as filters on existing rules. They have no defaults. */
export type MinThresholdOptions = Pick<AssociationOptions, 'minSupport' | 'minCount' | 'minConfidence'>;

export const minThresholdSpecs: OptionSpecs<MinThresholdOptions> = {
  minSupport: { ...associationSpecs.minSupport, help: 'the minimum support, as a fraction of all rows' },
  minCount: associationSpecs.minCount,
  minConfidence: { ...associationSpecs.minConfidence, help: 'the minimum confidence', notFor: ['numericTarget'] },
};

/** The settings of the stages that the commands share. Each command adds those of its search or study. */
export interface StageSettings {
  reading: ShapeRequest;
  selection: SelectionSettings;
  holdout?: { fraction: Fraction; seed?: number };
  validation: ValidationSettings;
  run: RunOptions;
}

const omitIfEmpty = <Stage extends object>(stage: Stage): Stage | undefined =>
  Object.values(stage).some((value) => value !== undefined) ? stage : undefined;

/** Returns the settings of a selection. Throws UsageError if `where` or `why` is malformed. */
export async function resolveSelection(
  options: ItemFilterOptions & SelectionOptions,
  hasHoldout: boolean,
): Promise<SelectionSettings> {
  const { where, nonRedundant, alpha, correction, searchItems, cover, top, by, why } = options;
  // The parsers load on demand, to keep them off the start-up path.
  const thresholds =
    where === undefined ? undefined : (await import('../selection/thresholds.js')).partitionThresholds(where);
  if (why !== undefined) (await import('../selection/parse-rule.js')).checkRuleText(why);
  const tests = hasHoldout
    ? {
        pruning: omitIfEmpty({ where: thresholds?.searched, nonRedundant }),
        holdoutTests: { where: thresholds?.heldOut, alpha, correction },
      }
    : { pruning: omitIfEmpty({ where, nonRedundant, alpha, correction, searchItems }) };
  const itemFilters = omitIfEmpty(pickOptions(options, itemFilterSpecs));
  return { itemFilters, ...tests, cover, ranking: omitIfEmpty({ top, by }), why };
}

/** Divides validated options among the stages. */
export async function resolveStages(
  options: ShapeRequest & ItemFilterOptions & SelectionOptions & HoldoutOptions & ValidationOptions & RunOptions,
): Promise<StageSettings> {
  const { holdout, seed } = options;
  return {
    reading: pickOptions(options, shapeRequestSpecs),
    selection: await resolveSelection(options, holdout !== undefined),
    holdout: holdout === undefined ? undefined : { fraction: holdout, seed },
    validation: resolveValidationSettings(options),
    run: pickRunOptions(options),
  };
}

/** Returns `selection` with `thresholds` appended to its `where` tests, for rules counted on `rowCount` rows. */
export function addMinThresholds(
  selection: SelectionSettings,
  thresholds: MinThresholdOptions,
  rowCount: number,
): SelectionSettings {
  const { minConfidence } = thresholds;
  const ranges = [
    { measure: 'confidence', min: minConfidence === undefined ? undefined : fractionToNumber(minConfidence) },
    { measure: 'nab', min: resolveMinCount(thresholds, rowCount) },
  ].filter(({ min }) => min !== undefined);
  if (ranges.length === 0) return selection;
  return { ...selection, pruning: { ...selection.pruning, where: [selection.pruning?.where ?? [], ranges].flat() } };
}

/** Returns the settings of a recommendation: `validation`, and the thresholds and significance level of `selection`. */
export async function resolveSummarySettings(
  { pruning }: SelectionSettings,
  validation: ValidationSettings,
): Promise<SummarySettings> {
  const accepts = pruning?.where && (await import('../selection/thresholds.js')).createCountsTest(pruning.where);
  return { ...validation, accepts: accepts || undefined, alpha: pruning?.alpha };
}

/** The options of the stages that follow a search. */
export const postSearchSpecs = { ...selectionSpecs, ...holdoutSpecs };
