import { UsageError } from '../core/errors.js';
import { defineIntegerOption, validateOptions } from '../core/options.js';
import { findMeasure } from '../measures/catalogue.js';
import type { Measure } from '../measures/measure.js';
import { createMeasureListOption, createMeasureOption, type MeasureRef, resolveMeasures } from '../measures/options.js';
import { rankRules } from '../rules/ranking.js';
import { assertRuleSet, type RuleSet } from '../rules/rule-set.js';
import { createJointBinner, type Joint } from '../study/distribution/joint.js';
import { type BestUnion, computeBestUnion } from '../study/ranking/best-union.js';

const MAX_BIN_COUNT = 2048;

function requireMeasure(ref: MeasureRef | undefined, option: string): Measure {
  if (ref !== undefined) return findMeasure(ref);
  throw new UsageError('missing-measure', 'Name a measure in the option "{option}", such as "lift".', {
    option: { option },
  });
}

/** Returns the rank of every rule by one measure. 1 is best, ties get their lowest rank, and undefined values are last. */
export async function rank(rules: RuleSet, options: { by: MeasureRef }): Promise<Float64Array> {
  assertRuleSet(rules);
  const { by } = validateOptions<Partial<typeof options>>(options ?? {}, {
    by: createMeasureOption('the measure to rank by'),
  });
  return rankRules(rules, requireMeasure(by, 'by'));
}

/** Returns the union of each measure's `top` best rules (default: 10), with every measure's value and rank for each. */
export async function bestUnion(
  rules: RuleSet,
  options: { measures?: readonly MeasureRef[]; top?: number } = {},
): Promise<BestUnion> {
  assertRuleSet(rules);
  const { measures, top } = validateOptions(options, {
    measures: createMeasureListOption('the measures'),
    top: defineIntegerOption('the number of rules for each measure'),
  });
  return computeBestUnion(rules, resolveMeasures(measures), top);
}

/** Returns the two-dimensional histogram of the rules on measures `x` and `y`, with `bins` per axis (default: 64). */
export async function jointDistribution(
  rules: RuleSet,
  options: { x: MeasureRef; y: MeasureRef; bins?: number },
): Promise<Joint> {
  assertRuleSet(rules);
  const { x, y, bins } = validateOptions<Partial<typeof options>>(options ?? {}, {
    x: createMeasureOption('the measure on the x axis'),
    y: createMeasureOption('the measure on the y axis'),
    bins: defineIntegerOption('the number of bins per axis', 1, MAX_BIN_COUNT),
  });
  return createJointBinner(rules.getTables(), [requireMeasure(x, 'x'), requireMeasure(y, 'y')], bins)(0, 1);
}
